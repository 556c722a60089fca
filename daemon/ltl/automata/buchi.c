#include "ltl/buchi.h"

#include "ltl/automata/cycles.h"
#include "ltl/automata/reduce.h"
#include "ltl/automata/tableau.h"

static void mark_sinks(LtlBuchi *buchi, Bdd letters)
{
    for (unsigned i = 0; i < buchi->state_count; i++) {
        LtlState *state = &buchi->states[i];
        LtlEdge *edge = edges_begin(buchi, i);
        state->sink = state->accepting && state->edge_count == 1 && edge->target == i &&
                      edge->guard == letters;
        if (state->sink)
            edge->guard = BDD_TRUE;
    }
}

LtlBuchi *ltl_translate_for(const Ltl *formula, const LtlLasso *const *lassos, size_t count,
                            const LtlBudget *budget, GError **error)
{
    Meter meter = meter_start(budget);
    g_autoptr(LtlBuchi) buchi = g_new0(LtlBuchi, 1);
    buchi->alphabet = alphabet_new(ALPHABET_OPAQUE, &meter);
    Tableau tableau;
    tableau_init(&tableau, buchi->alphabet, formula, lassos, count);
    tableau_explore(&tableau, UINT_MAX);
    if (!meter.stopped) {
        LtlBuchi raw = tableau_view(&tableau);
        *buchi = reduce_automaton(&raw);
        mark_sinks(buchi, tableau.expander.letters);
    }
    tableau_clear(&tableau);
    buchi->alphabet->store.meter = NULL; /* from here on the guards are only read */
    return meter_check(&meter, error) ? g_steal_pointer(&buchi) : NULL;
}

LtlBuchi *ltl_translate(const Ltl *formula, const LtlBudget *budget, GError **error)
{
    return ltl_translate_for(formula, NULL, 0, budget, error);
}

void ltl_buchi_free(LtlBuchi *buchi)
{
    if (!buchi)
        return;
    alphabet_free(buchi->alphabet);
    g_free(buchi->states);
    g_free(buchi->edges);
    g_free(buchi);
}

void ltl_buchi_enabled(const LtlBuchi *buchi, const uint64_t *letter, bool *enabled)
{
    g_autofree bool *values = g_new0(bool, buchi->alphabet->variables->len + 1);
    alphabet_read(buchi->alphabet, letter, values);
    for (unsigned i = 0; i < buchi->edge_count; i++)
        enabled[i] = alphabet_holds(buchi->alphabet, buchi->edges[i].guard, values);
}
