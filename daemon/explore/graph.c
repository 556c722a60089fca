#include "explore/graph.h"

#define SHARE_WORDS 8192

bool graph_init(Graph *graph, Allowance *allowance, bool fair)
{
    /* The first word stands for no steps. */
    *graph = (Graph){
        .fair = fair, .nodes = REGION(allowance), .steps = REGION(allowance), .step_words = 1};
    pthread_mutex_init(&graph->lock, NULL);
    return region_cover(&graph->nodes, 1) && region_cover(&graph->steps, 1);
}

void graph_clear(Graph *graph)
{
    region_release(&graph->nodes);
    region_release(&graph->steps);
    pthread_mutex_destroy(&graph->lock);
}

bool graph_cover(Graph *graph, size_t bound)
{
    return region_cover(&graph->nodes, bound * sizeof(Node));
}

static bool make_room(GraphWriter *writer, StateId source, size_t words)
{
    Graph *graph = writer->graph;
    pthread_mutex_lock(&graph->lock);
    bool made = graph_cover(graph, (size_t)source + 1);
    writer->node_count = graph->nodes.size / sizeof(Node);
    if (made && writer->next + words > writer->end) {
        size_t end = graph->step_words + MAX(words, SHARE_WORDS);
        made = end <= UINT32_MAX && region_cover(&graph->steps, end * sizeof(uint32_t));
        if (made) {
            writer->next = graph->step_words;
            writer->end = graph->step_words = end;
        }
    }
    pthread_mutex_unlock(&graph->lock);
    return made;
}

static uint8_t *put_set(uint8_t *bytes, unsigned size, uint64_t set)
{
    for (unsigned i = 0; i < size; i++)
        *bytes++ = set >> 8 * i;
    return bytes;
}

bool graph_add(GraphWriter *writer, StateId source, Labels labels, const Scout *scout,
               unsigned first, unsigned end)
{
    const Graph *graph = writer->graph;
    unsigned count = 0;
    uint64_t involved = labels.able;
    for (unsigned i = first; i < end; i++) {
        count += scout->steps[i].cyclic;
        involved |= scout->steps[i].movers;
    }
    if (!count)
        return true;
    unsigned set_bytes = graph->fair ? (g_bit_storage(involved) + 7) / 8 : 0;
    size_t words = 1 + count + ((size_t)(count + 1) * set_bytes + 3) / 4;
    if ((source >= writer->node_count || writer->next + words > writer->end) &&
        !make_room(writer, source, words))
        return false;

    Steps *steps = (Steps *)((uint32_t *)graph->steps.base + writer->next);
    *steps = (Steps){count, set_bytes, labels.accepting};
    StateId *target = steps->targets;
    uint8_t *sets = put_set((uint8_t *)(target + count), set_bytes, labels.able);
    for (unsigned i = first; i < end; i++)
        if (scout->steps[i].cyclic) {
            *target++ = scout->batch.ids[i];
            sets = put_set(sets, set_bytes, scout->steps[i].movers);
        }
    graph_node(graph, source)->steps = writer->next;
    writer->next += words;
    return true;
}
