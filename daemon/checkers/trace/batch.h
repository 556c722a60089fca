/* Automata and lassos as the tables of numbers that assets/trace_verifier.pml reads. */
#pragma once

#include "ltl/buchi.h"

/* One search for an acceptance cycle in the product of an automaton and a lasso. */
typedef struct {
    struct {
        guint32 prefix, length, letters, states, targets;
    } test;           /* the verifier's Test */
    guint64 products; /* the most states that the product can have */

    bool accepted; /* pan found a cycle */
    GError *error; /* owned; set if the search hit a limit, and so has no outcome */
} TraceSearch;

typedef struct {
    GArray *words;
    GArray *searches; /* of TraceSearch, in the order of adding */
} TraceBatch;

TraceBatch *trace_batch_new(void);
void trace_batch_free(TraceBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceBatch, trace_batch_free)

/* Adds a search for each lasso. Fails with FAULT_LIMIT if the whole batch outgrows the budget. */
bool trace_batch_add(TraceBatch *batch, const LtlBuchi *automaton, const LtlLasso *const *lassos,
                     size_t count, const LtlBudget *budget, GError **error);

/* The verifier's input for some of the batch's searches. */
GBytes *trace_batch_input(const TraceBatch *batch, TraceSearch *const *searches, size_t count);
