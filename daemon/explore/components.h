/* Finds a violating cycle in a graph. There is one exactly if the steps inside some strongly
 * connected component owe nothing in common, so fairness needs no copies of the states. */
#pragma once

#include "explore/graph.h"

typedef struct {
    StateId state;
    uint64_t movers; /* of the step that leads there; 0 without fairness */
} CycleStep;

/* Fills `cycle` with CycleStep, of which the last leads to where the first starts: a state as near
 * the initial one as any. Leaves it empty if there is none. False if memory has run out.
 * No thread may be adding to the graph. */
bool components_find_cycle(Graph *graph, StateId bound, GArray *cycle);
