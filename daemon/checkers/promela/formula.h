/* From an ltl block or a test's formula to our own never claim. */
#pragma once

#include "checkers/promela/subject.h"
#include "ltl/formula.h"

typedef struct {
    LtlPool *pool;
    const Ltl *ltl;
    char *text;    /* after macros */
    char *reading; /* in full parentheses, if its grouping could surprise; otherwise NULL */
    char *place;
    char *claim; /* the last one made */
} Formula;

/* `block` is NULL for the model's inline formula. */
bool formula_read(const Model *model, const Block *block, Formula *formula, GError **error);
/* Fills `property` with the claim that matches the runs which violate `ltl`, a formula of the same
 * pool. It is good until the next call. */
bool formula_to_property(Job *job, Formula *formula, const Ltl *ltl, Property *property,
                         GError **error);
void formula_clear(Formula *formula);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Formula, formula_clear)
