/* Builds a formula's automaton breadth first. A state is a goal with the U goal that the run waits
 * for, and accepts when it waits for none. */
#pragma once

#include "ltl/automata/expand.h"

typedef struct {
    Goals goals;
    Expander expander;
    GPtrArray *visits; /* what each state stands for */
    GArray *states;    /* LtlState, in the order found; those not explored yet have no edges */
    GArray *edges;     /* LtlEdge */
    unsigned explored;
} Tableau;

/* LASSOS are as in ltl_translate_for(), and COUNT may be 0. The tableau must stay where it is. */
void tableau_init(Tableau *tableau, LtlAlphabet *alphabet, const Ltl *formula,
                  const LtlLasso *const *lassos, size_t count);
void tableau_clear(Tableau *tableau);

/* Explores until LIMIT states have their edges. True if nothing is left, or the meter stopped. */
bool tableau_explore(Tableau *tableau, unsigned limit);

/* The automaton so far. It borrows the tableau's arrays until the next call. */
LtlBuchi tableau_view(const Tableau *tableau);
