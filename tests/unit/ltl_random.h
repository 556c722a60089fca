/* Random formulas and lassos for property tests. The same seed gives the same ones. */
#pragma once

#include "ltl/formula.h"
#include "ltl/lasso.h"

/* A pool with the predicates p0, p1, ... */
LtlPool *random_pool(unsigned predicates);

/* SIZE nodes over the pool's atoms, with every logical and temporal operator but perhaps X. */
const Ltl *random_formula(GRand *random, LtlPool *pool, unsigned size, bool with_next);

/* A prefix and a loop of 1 to LONGEST moments each. */
LtlLasso *random_lasso(GRand *random, unsigned atoms, unsigned longest);
