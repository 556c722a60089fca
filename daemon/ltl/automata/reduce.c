/* Drops the states on no accepting run, then merges states: by direct simulation where the
 * automaton is small, and first by the cheaper bisimulation where it is not. */
#include "ltl/automata/reduce.h"

#include "ltl/automata/alphabet.h"
#include "ltl/automata/cycles.h"

#include <stdlib.h>

#define DROPPED UINT_MAX
#define MOST_SIMULATED_STATES 64 /* a set of states is one word */
#define MOST_SIMULATED_EDGES 1024

static int by_target(const void *first, const void *second)
{
    const LtlEdge *a = first, *b = second;
    return (a->target > b->target) - (a->target < b->target);
}

/* Writes the edges of STATE to OUT with mapped targets, one edge for each. Returns their number. */
static unsigned map_edges(const LtlBuchi *buchi, unsigned state, const unsigned *map, LtlEdge *out)
{
    unsigned count = 0, kept = 0;
    for (const LtlEdge *edge = edges_begin(buchi, state); edge < edges_end(buchi, state); edge++)
        if (map[edge->target] != DROPPED && edge->guard != BDD_FALSE)
            out[count++] = (LtlEdge){map[edge->target], edge->guard};
    qsort(out, count, sizeof(LtlEdge), by_target);
    for (unsigned i = 0; i < count; i++) {
        if (kept && out[kept - 1].target == out[i].target)
            out[kept - 1].guard =
                bdd_or(&buchi->alphabet->store, out[kept - 1].guard, out[i].guard);
        else
            out[kept++] = out[i];
    }
    return kept;
}

/* The reachable part once each state is replaced by stand_in[state]. State 0 stays. */
static LtlBuchi quotient(const LtlBuchi *buchi, const unsigned *stand_in)
{
    LtlBuchi result = {
        .states = g_new0(LtlState, buchi->state_count),
        .state_count = 1,
        .edges = g_new0(LtlEdge, buchi->edge_count + 1),
        .alphabet = buchi->alphabet,
    };
    g_autofree unsigned *old = g_new0(unsigned, buchi->state_count);
    g_autofree unsigned *renumbered = g_new0(unsigned, buchi->state_count);
    for (unsigned state = 0; state < result.state_count; state++) {
        LtlEdge *edges = result.edges + result.edge_count;
        unsigned count = map_edges(buchi, old[state], stand_in, edges);
        result.states[state] =
            (LtlState){result.edge_count, count, buchi->states[old[state]].accepting, false};
        result.edge_count += count;
        for (LtlEdge *edge = edges; edge < edges + count; edge++) {
            if (edge->target && !renumbered[edge->target]) {
                old[result.state_count] = edge->target;
                renumbered[edge->target] = result.state_count++;
            }
            edge->target = renumbered[edge->target];
        }
    }
    return result;
}

static void replace_by_quotient(LtlBuchi *buchi, const unsigned *stand_in)
{
    LtlBuchi result = quotient(buchi, stand_in);
    g_free(buchi->states);
    g_free(buchi->edges);
    *buchi = result;
}

static LtlBuchi live_part(const LtlBuchi *buchi)
{
    g_autofree Fate *fates = cycles_find(buchi);
    g_autofree unsigned *stand_in = g_new0(unsigned, buchi->state_count);
    for (unsigned state = 0; state < buchi->state_count; state++) {
        stand_in[state] = fates[state].live ? state : DROPPED;
        buchi->states[state].accepting = fates[state].recurrent;
    }
    return quotient(buchi, stand_in);
}

/* Gives each state the first state with the same acceptance and the same edges under OLD. Returns
 * the number of classes. */
static unsigned refine(const LtlBuchi *buchi, const unsigned *old, unsigned *stand_in)
{
    g_autoptr(GHashTable) first =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autofree LtlEdge *signature = g_new0(LtlEdge, buchi->state_count + 1);
    for (unsigned state = 0; state < buchi->state_count; state++) {
        signature[0] = (LtlEdge){old[state], buchi->states[state].accepting};
        unsigned count = 1 + map_edges(buchi, state, old, signature + 1);
        GBytes *key = g_bytes_new(signature, count * sizeof(LtlEdge));
        void *known;
        if (!g_hash_table_lookup_extended(first, key, NULL, &known))
            known = GUINT_TO_POINTER(state);
        g_hash_table_insert(first, key, known);
        stand_in[state] = GPOINTER_TO_UINT(known);
    }
    return g_hash_table_size(first);
}

static void merge_bisimilar(LtlBuchi *buchi)
{
    g_autofree unsigned *stand_in = g_new0(unsigned, buchi->state_count);
    for (unsigned before = 0, classes = 1; classes != before;) {
        if (!meter_work(buchi->alphabet->store.meter, 8 * buchi->state_count + buchi->edge_count))
            return;
        g_autofree unsigned *old = g_memdup2(stand_in, buchi->state_count * sizeof(unsigned));
        before = classes;
        classes = refine(buchi, old, stand_in);
    }
    replace_by_quotient(buchi, stand_in);
}

static bool contains(uint64_t set, unsigned state)
{
    return set >> state & 1;
}

/* Whether STRONG can answer every move of WEAK. above[s] holds the states that may simulate s. */
static bool answers(const LtlBuchi *buchi, const uint64_t *above, unsigned strong, unsigned weak)
{
    BddStore *store = &buchi->alphabet->store;
    for (const LtlEdge *move = edges_begin(buchi, weak); move < edges_end(buchi, weak); move++) {
        Bdd answered = BDD_FALSE;
        for (const LtlEdge *edge = edges_begin(buchi, strong); edge < edges_end(buchi, strong);
             edge++)
            if (contains(above[move->target], edge->target))
                answered = bdd_or(store, answered, edge->guard);
        if (!bdd_implies(store, move->guard, answered))
            return false;
    }
    return true;
}

static void find_simulation(const LtlBuchi *buchi, uint64_t *above)
{
    unsigned count = buchi->state_count;
    for (unsigned weak = 0; weak < count; weak++)
        for (unsigned strong = 0; strong < count; strong++)
            if (buchi->states[strong].accepting || !buchi->states[weak].accepting)
                above[weak] |= UINT64_C(1) << strong;
    for (bool changed = true; changed && meter_work(buchi->alphabet->store.meter, count * count);) {
        changed = false;
        for (unsigned weak = count; weak-- > 0;) {
            for (unsigned strong = 0; strong < count; strong++) {
                if (strong != weak && contains(above[weak], strong) &&
                    !answers(buchi, above, strong, weak)) {
                    above[weak] &= ~(UINT64_C(1) << strong);
                    changed = true;
                }
            }
        }
    }
}

/* Also takes from each edge the letters on which a strictly stronger state is in reach. */
static void merge_similar(LtlBuchi *buchi)
{
    uint64_t above[MOST_SIMULATED_STATES] = {0};
    unsigned stand_in[MOST_SIMULATED_STATES] = {0};
    find_simulation(buchi, above);
    for (unsigned state = 0; state < buchi->state_count; state++) {
        while (!contains(above[state], stand_in[state]) || !contains(above[stand_in[state]], state))
            stand_in[state]++;
        LtlEdge *begin = edges_begin(buchi, state), *end = edges_end(buchi, state);
        for (LtlEdge *edge = begin; edge < end; edge++)
            for (const LtlEdge *other = begin; other < end; other++)
                if (contains(above[edge->target], other->target) &&
                    !contains(above[other->target], edge->target))
                    edge->guard = bdd_without(&buchi->alphabet->store, edge->guard, other->guard);
    }
    replace_by_quotient(buchi, stand_in);
}

static bool is_small(const LtlBuchi *buchi)
{
    return buchi->state_count <= MOST_SIMULATED_STATES && buchi->edge_count <= MOST_SIMULATED_EDGES;
}

LtlBuchi reduce_automaton(LtlBuchi *original)
{
    LtlBuchi buchi = live_part(original);
    if (!is_small(&buchi))
        merge_bisimilar(&buchi);
    if (is_small(&buchi))
        merge_similar(&buchi);
    return buchi;
}
