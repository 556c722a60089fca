/* A way round a formula whose automaton is too large, such as `[]p1 || ... || []p64`. Each
 * subformula that starts with a temporal operator gets a helper predicate, so `[] (a -> <> b)`
 * becomes the body `h2` with the definitions `[] (h1 <-> <> b)` and `[] (h2 <-> [] (a -> h1))`,
 * all of whose automata are small. The evaluator proposes the helpers' values, and need not be
 * trusted: on a trace where all definitions hold, the body has the value of the formula. */
#pragma once

#include "ltl/budget.h"
#include "ltl/formula.h"
#include "ltl/lasso.h"

typedef struct {
    const Ltl *original;
    LtlPool *pool;     /* the original's atoms, and then the helpers */
    GPtrArray *helped; /* of Ltl: the original's subformula that each helper stands for */
    GPtrArray *parts;  /* of Ltl: the definition of each helper, and last the body */
} TraceFlat;

TraceFlat *trace_flat_new(const Ltl *formula);
void trace_flat_free(TraceFlat *flat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceFlat, trace_flat_free)

/* A lasso over the original's atoms, with the helpers added. */
LtlLasso *trace_flat_lasso(const TraceFlat *flat, const LtlLasso *lasso, const LtlBudget *budget,
                           GError **error);
