/* From an ltl block or a test's formula to our own never claim. */
#pragma once

#include "checkers/promela/subject.h"
#include "ltl/formula.h"

/* In a claim of ours: what its labels start with, and the statement with which it fails at once. */
#define FORMULA_LABEL "claim_state_"
#define FORMULA_FAILURE "assert(false)"

typedef struct {
    PmlModel *model;
    PmlTokens tokens;
    LtlPool *pool;
    const Ltl *ltl;
    char *text;    /* after macros */
    char *reading; /* in full parentheses, if its grouping could surprise; otherwise NULL */
    const PmlProcess *conditions; /* a claim that only lists its atoms */
} Formula;

/* `block` is NULL for the test's own formula. Diagnostics go to the verdict, here and below. */
bool formula_read(Job *job, PmlModel *model, const PmlBlock *block, Formula *formula,
                  Verdict *verdict, GError **error);
/* Fills `property` with the claim that matches the runs which violate `ltl`, a formula of the same
 * pool. */
bool formula_to_property(Job *job, const Formula *formula, const Ltl *ltl, Property *property,
                         Verdict *verdict, GError **error);
/* The text of tokens after macros. If `starts` is given, it gets each token's offset, as a size_t.
 */
char *formula_text(PmlTokens tokens, GArray *starts);
void formula_clear(Formula *formula);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Formula, formula_clear)
