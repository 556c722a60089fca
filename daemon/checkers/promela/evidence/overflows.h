/* The statements of a replay that had a value cut to its type. */
#pragma once

#include "checkers/promela/evidence/view.h"

/* It is none if `wanted` is `kept`. */
typedef struct {
    const PmlStmt *stmt;
    gint64 wanted;
    int kept;
} Overflow;

/* Fills in the values, if this line of spin's tells of one. */
void overflow_read(const char *line, Overflow *overflow);
/* For each step, with the state before it and what spin told. `overflows` holds the last Overflow
 * of each statement, in order. */
void overflows_note(GArray *overflows, View view, const PmlStmt *stmt, Overflow told);
