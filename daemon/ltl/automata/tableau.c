#include "ltl/automata/tableau.h"

#include "ltl/automata/rewrite.h"

/* With room for the arrays' growth and for the later passes over them. */
#define STATE_BYTES 128
#define EDGE_BYTES 32

typedef struct Visit {
    struct Visit *other; /* of the same goal */
    Goal *goal;
    unsigned awaited;
    unsigned state;
} Visit;

static unsigned state_of(Tableau *tableau, Goal *goal, unsigned awaited)
{
    for (const Visit *known = goal->visits; known; known = known->other)
        if (known->awaited == awaited)
            return known->state;
    Visit *visit = goals_allocate(&tableau->goals, sizeof(Visit));
    *visit = (Visit){goal->visits, goal, awaited, tableau->states->len};
    goal->visits = visit;
    g_ptr_array_add(tableau->visits, visit);
    LtlState state = {.accepting = awaited == NOTHING_AWAITED};
    g_array_append_val(tableau->states, state);
    meter_memory(tableau->goals.meter, STATE_BYTES);
    return visit->state;
}

void tableau_init(Tableau *tableau, LtlAlphabet *alphabet, const Ltl *formula,
                  const LtlLasso *const *lassos, size_t count)
{
    *tableau = (Tableau){
        .visits = g_ptr_array_new(),
        .states = g_array_sized_new(false, false, sizeof(LtlState), 16),
        .edges = g_array_sized_new(false, false, sizeof(LtlEdge), 32),
    };
    goals_init(&tableau->goals, alphabet, alphabet->store.meter);
    state_of(tableau, rewrite_formula(&tableau->goals, formula), NOTHING_AWAITED);
    tableau->expander = (Expander){
        .goals = &tableau->goals,
        .letters = alphabet_occurring(alphabet, lassos, count),
        .stack = g_array_sized_new(false, false, sizeof(Step), 32),
    };
}

void tableau_clear(Tableau *tableau)
{
    g_array_unref(tableau->expander.stack);
    g_array_unref(tableau->edges);
    g_array_unref(tableau->states);
    g_ptr_array_unref(tableau->visits);
    goals_clear(&tableau->goals);
}

bool tableau_explore(Tableau *tableau, unsigned limit)
{
    for (; tableau->explored < MIN(limit, tableau->states->len); tableau->explored++) {
        const Visit *visit = tableau->visits->pdata[tableau->explored];
        const Expansion *expansion =
            expand_goal(&tableau->expander, visit->goal,
                        visit->awaited == NOTHING_AWAITED ? 0 : visit->awaited);
        if (!meter_memory(tableau->goals.meter, expansion->count * EDGE_BYTES))
            return true;
        LtlState *state = &g_array_index(tableau->states, LtlState, tableau->explored);
        state->first_edge = tableau->edges->len;
        state->edge_count = expansion->count;
        for (unsigned i = 0; i < expansion->count; i++) {
            const Step *step = &expansion->steps[i];
            LtlEdge edge = {state_of(tableau, step->next, step->awaited), step->guard};
            g_array_append_val(tableau->edges, edge);
        }
    }
    return tableau->explored == tableau->states->len;
}

LtlBuchi tableau_view(const Tableau *tableau)
{
    return (LtlBuchi){
        .states = &g_array_index(tableau->states, LtlState, 0),
        .state_count = tableau->states->len,
        .edges = &g_array_index(tableau->edges, LtlEdge, 0),
        .edge_count = tableau->edges->len,
        .alphabet = tableau->goals.alphabet,
    };
}
