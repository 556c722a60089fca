/* What a formula observes of a model. */
#pragma once

#include "checkers/promela/formula.h"

typedef struct {
    char *text; /* a condition */
    char *
        number; /* if it is no atom: the number of which it says that it has left its first value */
} Signal;

/* The formula's atoms, the same for the other elements of a small array, and the numbers in them.
 */
GArray *signals_of(const Formula *formula);

/* Whether constants and the types of its variables alone decide the condition. */
bool signals_is_decided(const PmlExpr *atom);
