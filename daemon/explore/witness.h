/* Has the space write a path down as a counterexample. */
#pragma once

#include "explore/path.h"
#include "explore/scout.h"

/* Takes every short cut that one step offers, from a stop to a later one. Depth-first paths have
 * many. A cycle stays as it is. */
void witness_tighten(Path *path, Scout *scout);
void witness_write(const Path *path, Scout *scout);
