/* Evaluates a formula on a lasso directly, in linear time and without automata. The lasso has a
 * value for each atom of the formula's pool. */
#pragma once

#include "ltl/budget.h"
#include "ltl/formula.h"
#include "ltl/lasso.h"

/* The value of every subformula at every moment. It refers to the pool, but not to the lasso. */
typedef struct LtlValues LtlValues;

LtlValues *ltl_evaluate(const Ltl *formula, const LtlLasso *lasso, const LtlBudget *budget,
                        GError **error);
void ltl_values_free(LtlValues *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtlValues, ltl_values_free)

/* SUBFORMULA is any of ltl_subformulas(formula), and MOMENT is below the lasso's length. */
bool ltl_value(const LtlValues *values, const Ltl *subformula, size_t moment);

/* The verdict alone: sets *HOLDS to the formula's value at moment 0. False on error. */
bool ltl_check(const Ltl *formula, const LtlLasso *lasso, const LtlBudget *budget, bool *holds,
               GError **error);
