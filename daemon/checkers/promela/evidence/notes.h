/* The lines for a person in a verdict's evidence. */
#pragma once

#include "checkers/checker.h"
#include "checkers/promela/search/pan.h"

/* The verdict's evidence, made on first use. */
cJSON *notes_evidence(Verdict *verdict);
void notes_add(Verdict *verdict, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* What a passing safety check did not cover: unreached code, and blocking that a label excuses
 * perhaps by accident. Returns the number of unreached statements. */
unsigned notes_add_gaps(Verdict *verdict, const Pan *pan);
