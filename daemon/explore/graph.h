/* The steps that may lie on a violating cycle, kept as numbers so that cycles can be looked for
 * without the model. Many threads add to it at once, each for states of its own. */
#pragma once

#include "explore/scout.h"

typedef struct {
    uint32_t steps; /* where its Steps lie, in words; 0 if it has none */
    uint32_t mark;  /* for whoever walks the graph */
} Node;

/* With fairness, the targets are followed by sets of processes, each `set_bytes` long: those able
 * to move, and then the movers of each step. */
typedef struct {
    uint32_t count : 27, set_bytes : 4, accepting : 1;
    StateId targets[];
} Steps;

typedef struct {
    bool fair;
    pthread_mutex_t lock; /* guards the growth of both regions */
    Region nodes, steps;
    size_t step_words;
} Graph;

/* One thread's access. */
typedef struct {
    Graph *graph;
    size_t next, end; /* its share of the words */
    size_t node_count;
} GraphWriter;

/* False, here and below, if memory has run out. */
bool graph_init(Graph *graph, Allowance *allowance, bool fair);
void graph_clear(Graph *graph);
/* Makes a node for each state below `bound`. */
bool graph_cover(Graph *graph, size_t bound);
/* The successors of `source` are those from `first` up to `end` in the scout's batch, which has
 * been added to the set. */
bool graph_add(GraphWriter *writer, StateId source, Labels labels, const Scout *scout,
               unsigned first, unsigned end);

static inline Node *graph_node(const Graph *graph, StateId id)
{
    return (Node *)graph->nodes.base + id;
}

static inline const Steps *graph_steps(const Graph *graph, StateId id)
{
    return (const Steps *)((uint32_t *)graph->steps.base + graph_node(graph, id)->steps);
}

static inline uint64_t steps_set(const Steps *steps, unsigned index)
{
    const uint8_t *bytes =
        (const uint8_t *)(steps->targets + steps->count) + (size_t)index * steps->set_bytes;
    uint64_t set = 0;
    for (unsigned i = 0; i < steps->set_bytes; i++)
        set |= (uint64_t)bytes[i] << 8 * i;
    return set;
}

static inline uint64_t steps_movers(const Steps *steps, unsigned step)
{
    return steps_set(steps, step + 1);
}

static inline uint64_t steps_owed(const Steps *steps, unsigned step)
{
    return space_owed(steps_set(steps, 0), steps_movers(steps, step), steps->accepting);
}
