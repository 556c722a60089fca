/* Works out expressions in a state, as one process sees it. */
#pragma once

#include "checkers/promela/evidence/state.h"

typedef struct {
    const State *state;
    int pid;
} View;

/* False if it is not known. */
bool view_evaluate(View view, const PmlExpr *expr, int *value);
/* The first reference that evaluating `expr` finds out of bounds, or NULL. */
const PmlExpr *view_bad_index(View view, const PmlExpr *expr);
/* Appends what follows the variable's name, as "[2].f". False unless each index is known and fits.
 */
bool view_append_rest(View view, const PmlExpr *reference, GString *rest);
/* Of a reference, with its indices worked out where they can be: "a[3].f". */
char *view_name(View view, const PmlExpr *reference);
/* With the name of an mtype for its number, and back. */
char *view_text(const PmlType *type, int value);
int view_number(const State *state, const char *text);

typedef struct {
    const char *content; /* as "[A,3][B,1]"; NULL if not known */
    int length;
    int capacity; /* -1 if not known */
} Queue;

Queue view_queue(View view, const PmlExpr *reference);
/* For a receive or a poll: whether a message is there that it would take. False if not known. */
bool view_matches(View view, const char *op, const PmlExprs *operands, int *value);
