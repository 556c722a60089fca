/* The trace or the counterexample in a result's evidence, as text. */
#pragma once

#include "spind/json.h"
#include "terminal.h"

/* `evidence` may be NULL. Unless `whole`, a long one is cut to the part that matters most.
 * Returns false if it was. */
bool evidence_text(Page *page, const cJSON *evidence, const char *indent, bool whole);
