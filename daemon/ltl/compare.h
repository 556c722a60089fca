/* Decides exactly how formulas of one pool relate. A witness is a short lasso over the pool's
 * atoms, with a prefix and a loop of at least one moment each, that the evaluator has confirmed
 * (FAULT_INTERNAL if it does not). The same question always gets the same witness. */
#pragma once

#include "ltl/budget.h"
#include "ltl/formula.h"
#include "ltl/lasso.h"

typedef enum {
    LTL_EQUIVALENT,
    LTL_WEAKER, /* the answer accepts strictly more traces than the reference */
    LTL_STRONGER,
    LTL_INCOMPARABLE,
} LtlRelation;

/* Declare it as `g_auto(LtlComparison) comparison = {0}`. Both witnesses satisfy the assumption. */
typedef struct {
    LtlRelation relation;
    LtlLasso *only_answer;    /* accepted by the answer alone; NULL if no trace is */
    LtlLasso *only_reference; /* accepted by the reference alone; NULL if no trace is */
} LtlComparison;

void ltl_comparison_clear(LtlComparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LtlComparison, ltl_comparison_clear)

/* Compares on the traces that satisfy ASSUME, which may be NULL. False on error. */
bool ltl_compare(const Ltl *answer, const Ltl *reference, const Ltl *assume,
                 const LtlBudget *budget, LtlComparison *comparison, GError **error);

/* Quicker where only equivalence matters, as in merging mutants or grouping answers. */
bool ltl_equivalent(const Ltl *first, const Ltl *second, const Ltl *assume, const LtlBudget *budget,
                    bool *equivalent, GError **error);

/* Sets *WITNESS to a trace on which FORMULA holds, or to NULL if there is none. False on error. */
bool ltl_satisfy(const Ltl *formula, const LtlBudget *budget, LtlLasso **witness, GError **error);

/* "equivalent", "weaker", "stronger" or "incomparable". */
const char *ltl_relation_name(LtlRelation relation);
