/* Translates a formula into a state-based Büchi automaton that accepts the traces on which the
 * formula HOLDS: translate ltl_not(formula) to look for violations.
 *
 * A run starts in state 0 and takes one edge for each moment, from t=0 on. It accepts if it visits
 * accepting states infinitely often. Every state lies on some accepting run, except that an
 * unsatisfiable formula gives a single state without edges.
 *
 * Some formulas are small in one polarity only (`[]p1 || ... || []p64` is; its negation needs 2^64
 * states). On a single lasso either polarity decides the verdict, so after FAULT_LIMIT a trace
 * checker can try the other one. */
#pragma once

#include "ltl/budget.h"
#include "ltl/formula.h"
#include "ltl/lasso.h"

typedef struct {
    unsigned target;
    uint32_t guard; /* a handle: within one automaton, equal handles are equal conditions */
} LtlEdge;

typedef struct {
    unsigned first_edge; /* its edges are edges[first_edge .. first_edge + edge_count - 1] */
    unsigned edge_count;
    bool accepting;
    bool sink; /* accepting, and its only edge is a loop that every letter enables */
} LtlState;

typedef struct LtlAlphabet LtlAlphabet;

/* It refers to the formula's pool, which must outlive it. */
typedef struct {
    LtlState *states;
    unsigned state_count;
    LtlEdge *edges;
    unsigned edge_count;
    LtlAlphabet *alphabet; /* private: what the guards mean */
} LtlBuchi;

LtlBuchi *ltl_translate(const Ltl *formula, const LtlBudget *budget, GError **error);

/* The same, but right only for traces made of the letters that occur in LASSOS, which keeps many
 * automata over many predicates small. */
LtlBuchi *ltl_translate_for(const Ltl *formula, const LtlLasso *const *lassos, size_t count,
                            const LtlBudget *budget, GError **error);

void ltl_buchi_free(LtlBuchi *buchi);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtlBuchi, ltl_buchi_free)

/* Sets enabled[e], for each of the edge_count edges, to whether its guard holds on LETTER, which
 * is an ltl_lasso_letter(). */
void ltl_buchi_enabled(const LtlBuchi *buchi, const uint64_t *letter, bool *enabled);
