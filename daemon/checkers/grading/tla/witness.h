/* Makes a mark's witness of a counterexample from TLC. */
#pragma once

#include "spind/json.h"

/* Adds the "witness" that the answer accepts, whose predicates say which value each of `variables`
 * has. Nothing else of the spec gets into it. Adds none that would be too large to read. */
void witness_add(cJSON *info, const cJSON *counterexample, char **variables);
