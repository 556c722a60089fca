/* A graded class as one JSON value, from which every table, sheet and report is drawn.
 * docs/marks.md gives its format. */
#pragma once

#include "daemon/run_view.h"

/* Whether the run marks a class. Only the view's summary is needed. */
bool gradebook_is_graded(const RunView *view);

/* The whole class, with its wrong answers grouped and, for a regrade, the marks that moved. */
cJSON *gradebook_load(RunView *view, GError **error);
/* The same format with only this student, and no groups. */
cJSON *gradebook_load_student(RunView *view, const char *student, GError **error);

/* A mark as a person reads it, such as "0.25" or "3"; "?" for null. Free it. */
char *gradebook_score_text(const cJSON *score);
/* A witness on one line, such as "{a} {} then {a, b} for ever". Free it. */
char *gradebook_witness_text(const cJSON *witness);
