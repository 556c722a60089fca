/* Says where and why a trace violates a formula. */
#pragma once

#include "ltl/evaluate.h"

/* VALUES are those of FORMULA on LASSO, where it does not hold. Returns one line of at most 400
 * characters, such as "at t=1 `a` holds but `X !a` does not: `a` holds at t=2", and sets *MOMENT
 * (below the lasso's length) to the first moment that it names. Free the line. */
char *ltl_explain(const Ltl *formula, const LtlLasso *lasso, const LtlValues *values,
                  size_t *moment);
