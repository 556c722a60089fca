/* Formulas and lassos written out in tests. Each function fails the test on an error. */
#pragma once

#include "ltl/buchi.h"

/* A pool with the predicates named in "a b c". */
LtlPool *sample_pool(const char *names);
const Ltl *sample_formula(LtlPool *pool, const char *text);

/* "10 01|11": a digit for each atom, a group for each moment, and the loop after the bar. */
LtlLasso *sample_lasso(const char *text);

/* COUNT copies of PART, each `#` replaced by the copy's number, joined by SEPARATOR. Free it. */
char *sample_chain(const char *part, const char *separator, unsigned count);

bool sample_holds(const Ltl *formula, const LtlLasso *lasso);
/* By a plain search for an accepting cycle, which suits small automata only. */
bool sample_accepts(const LtlBuchi *buchi, const LtlLasso *lasso);
