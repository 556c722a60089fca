/* Finds an automaton's accepting cycles. */
#pragma once

#include "ltl/buchi.h"

typedef struct {
    bool recurrent; /* accepting, and on a cycle */
    bool live;      /* reaches a recurrent state */
} Fate;

/* One for each state. Free the array. */
Fate *cycles_find(const LtlBuchi *buchi);

static inline LtlEdge *edges_begin(const LtlBuchi *buchi, unsigned state)
{
    return buchi->edges + buchi->states[state].first_edge;
}

static inline LtlEdge *edges_end(const LtlBuchi *buchi, unsigned state)
{
    return edges_begin(buchi, state) + buchi->states[state].edge_count;
}
