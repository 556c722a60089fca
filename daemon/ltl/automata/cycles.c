/* Tarjan's search for strongly connected components, without recursion. It closes a component only
 * after all that it reaches, so liveness is known on the spot. */
#include "ltl/automata/cycles.h"

#define CLOSED UINT_MAX

typedef struct {
    unsigned number; /* 1 + its place on the stack of open states; 0 if unseen; or CLOSED */
    unsigned lowest; /* number that it reaches */
    unsigned edges_done;
    unsigned parent;
} Mark;

typedef struct {
    const LtlBuchi *buchi;
    Fate *fates;
    Mark *marks;
    unsigned *open;
    unsigned open_count;
} Search;

static void open_state(Search *search, unsigned state, unsigned parent)
{
    search->open[search->open_count++] = state;
    search->marks[state] = (Mark){search->open_count, search->open_count, 0, parent};
}

static void close_component(Search *search, unsigned root)
{
    const LtlBuchi *buchi = search->buchi;
    unsigned first = search->marks[root].number - 1;
    bool live = false;
    for (unsigned i = first; i < search->open_count; i++) {
        unsigned state = search->open[i];
        for (const LtlEdge *edge = edges_begin(buchi, state); edge < edges_end(buchi, state);
             edge++) {
            bool inside = search->marks[edge->target].number != CLOSED;
            search->fates[state].recurrent |= inside && buchi->states[state].accepting;
            live |= search->fates[state].recurrent || search->fates[edge->target].live;
        }
    }
    for (unsigned i = first; i < search->open_count; i++) {
        search->marks[search->open[i]].number = CLOSED;
        search->fates[search->open[i]].live = live;
    }
    search->open_count = first;
}

Fate *cycles_find(const LtlBuchi *buchi)
{
    g_autofree Mark *marks = g_new0(Mark, buchi->state_count);
    g_autofree unsigned *open = g_new0(unsigned, buchi->state_count);
    Search search = {buchi, g_new0(Fate, buchi->state_count), marks, open, 0};
    open_state(&search, 0, 0);
    for (unsigned state = 0; search.open_count;) {
        Mark *mark = &marks[state];
        if (mark->edges_done < buchi->states[state].edge_count) {
            unsigned target = edges_begin(buchi, state)[mark->edges_done++].target;
            if (marks[target].number) {
                mark->lowest = MIN(mark->lowest, marks[target].number);
            } else {
                open_state(&search, target, state);
                state = target;
            }
            continue;
        }
        if (mark->lowest == mark->number)
            close_component(&search, state);
        state = mark->parent;
        marks[state].lowest = MIN(marks[state].lowest, mark->lowest);
    }
    return search.fates;
}
