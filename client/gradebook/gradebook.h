/* A graded class as one JSON value, from which every table, sheet and report is drawn.
 * docs/marks.md gives its format. */
#pragma once

#include "daemon/run_view.h"

/* Whether the run marks a class. Only the view's summary is needed. */
bool gradebook_is_graded(const RunView *view);

typedef enum {
    BOOK_PLAIN,
    BOOK_EXPLAINED, /* with the evidence behind lost marks */
    BOOK_DISCLOSED, /* the same, cut down to what each student may see of their own marks */
} BookDepth;

/* The whole class or, unless that is NULL, one student. */
cJSON *gradebook_load(const RunView *view, const char *student, BookDepth depth, GError **error);

/* A mark as a person reads it, such as "0.25" or "3"; "?" for null. Free it. */
char *gradebook_score_text(const cJSON *score);
/* A witness on one line, such as "{a} {} then {a, b} for ever". Free it. */
char *gradebook_witness_text(const cJSON *witness);
