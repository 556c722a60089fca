/* Components are found by the path-based method (Gabow), with each root gathering what its steps
 * owe (Couvreur). The deepest states go first: most steps then lead to a finished component, and
 * memory is read almost in order. */
#include "explore/components.h"

/* A node's mark is one of these, or 1 plus its place on the stack of open states. */
#define UNSEEN 0
#define FINISHED UINT32_MAX
#define FIRST_TAG (UINT32_MAX - 1) /* tags count down from here, and are finished too */

typedef struct {
    StateId state;
    uint32_t step; /* the next to follow */
} Frame;

typedef struct {
    uint32_t mark;
    uint64_t owed;     /* by all steps inside the component so far */
    uint64_t entrance; /* by the step that led to it */
} Root;

typedef struct {
    Graph *graph;
    Region frames, roots, open;
    size_t frame_count, root_count, open_count;
    uint32_t tag;  /* the mark of the best component's states */
    StateId entry; /* the lowest of them */
} Finder;

static bool enter(Finder *finder, StateId state, uint64_t entrance)
{
    if (!region_cover(&finder->frames, (finder->frame_count + 1) * sizeof(Frame)) ||
        !region_cover(&finder->roots, (finder->root_count + 1) * sizeof(Root)) ||
        !region_cover(&finder->open, (finder->open_count + 1) * sizeof(StateId)))
        return false;
    ((StateId *)finder->open.base)[finder->open_count++] = state;
    graph_node(finder->graph, state)->mark = finder->open_count;
    ((Root *)finder->roots.base)[finder->root_count++] =
        (Root){finder->open_count, OWED_ALL, entrance};
    ((Frame *)finder->frames.base)[finder->frame_count++] = (Frame){state, 0};
    const Steps *steps = graph_steps(finder->graph, state);
    for (unsigned i = 0; i < steps->count; i++)
        __builtin_prefetch(graph_node(finder->graph, steps->targets[i]));
    return true;
}

static void merge(Finder *finder, uint32_t mark, uint64_t owed)
{
    Root *root = (Root *)finder->roots.base + finder->root_count - 1;
    for (; root->mark > mark; root--, finder->root_count--)
        owed &= root->owed & root->entrance;
    root->owed &= owed;
}

static void leave(Finder *finder, StateId state)
{
    const Root *root = (Root *)finder->roots.base + finder->root_count - 1;
    const StateId *open = finder->open.base;
    finder->frame_count--;
    if (root->mark != graph_node(finder->graph, state)->mark)
        return;
    uint32_t mark = FINISHED;
    for (size_t i = root->mark - 1; !root->owed && i < finder->open_count; i++)
        if (open[i] < finder->entry) {
            finder->entry = open[i];
            mark = finder->tag - 1;
        }
    finder->tag = MIN(finder->tag, mark);
    while (finder->open_count >= root->mark)
        graph_node(finder->graph, open[--finder->open_count])->mark = mark;
    finder->root_count--;
}

static bool search_from(Finder *finder, StateId start)
{
    const Graph *graph = finder->graph;
    if (!enter(finder, start, OWED_ALL))
        return false;
    while (finder->frame_count) {
        Frame *frame = (Frame *)finder->frames.base + finder->frame_count - 1;
        const Steps *steps = graph_steps(graph, frame->state);
        unsigned step = frame->step;
        for (; step < steps->count; step++) {
            const Node *target = graph_node(graph, steps->targets[step]);
            if (target->mark == UNSEEN && target->steps)
                break;
            if (target->mark != UNSEEN && target->mark <= finder->open_count)
                merge(finder, target->mark, steps_owed(steps, step));
        }
        frame->step = step + 1;
        if (step >= steps->count)
            leave(finder, frame->state);
        else if (!enter(finder, steps->targets[step], steps_owed(steps, step)))
            return false;
    }
    return true;
}

typedef struct {
    StateId state;
    uint32_t before, step; /* the visit that it was reached from, and by which of its steps */
} Visit;

static void append_way(const Graph *graph, const GArray *visits, Visit last, GArray *cycle,
                       uint64_t *owed)
{
    g_autoptr(GArray) way = g_array_new(false, false, sizeof(CycleStep));
    for (Visit visit = last;; visit = g_array_index(visits, Visit, visit.before)) {
        const Steps *steps = graph_steps(graph, g_array_index(visits, Visit, visit.before).state);
        *owed &= steps_owed(steps, visit.step);
        g_array_append_val(way, ((CycleStep){visit.state, steps_movers(steps, visit.step)}));
        if (visit.before == 0)
            break;
    }
    for (guint i = way->len; i-- > 0;)
        g_array_append_val(cycle, g_array_index(way, CycleStep, i));
}

/* Goes by a shortest way inside the component through a step that pays some of what is owed or, if
 * nothing is, to the entry. Returns where that ends. */
static StateId extend(const Finder *finder, StateId from, uint64_t *owed, GArray *cycle)
{
    const Graph *graph = finder->graph;
    g_autoptr(GArray) visits = g_array_new(false, false, sizeof(Visit));
    Visit next = {from, 0, 0};
    g_array_append_val(visits, next);
    bool arrived = false;
    for (guint at = 0; !arrived; at++) {
        g_assert(at < visits->len);
        const Steps *steps = graph_steps(graph, g_array_index(visits, Visit, at).state);
        for (unsigned step = 0; step < steps->count && !arrived; step++) {
            next = (Visit){steps->targets[step], at, step};
            Node *node = graph_node(graph, next.state);
            if (node->mark != finder->tag && node->mark != UNSEEN)
                continue;
            arrived = *owed ? (*owed & ~steps_owed(steps, step)) != 0 : next.state == finder->entry;
            if (node->mark == finder->tag)
                g_array_append_val(visits, next);
            node->mark = UNSEEN;
        }
    }
    for (guint i = 0; i < visits->len; i++)
        graph_node(graph, g_array_index(visits, Visit, i).state)->mark = finder->tag;
    append_way(graph, visits, next, cycle, owed);
    return next.state;
}

static void trace_cycle(const Finder *finder, StateId bound, GArray *cycle)
{
    /* UNSEEN is to mean a state of the component that `extend` has reached. */
    for (StateId state = 0; state < bound; state++)
        if (graph_node(finder->graph, state)->mark == UNSEEN)
            graph_node(finder->graph, state)->mark = FINISHED;
    uint64_t owed = OWED_ALL;
    StateId at = finder->entry;
    while (owed || at != finder->entry)
        at = extend(finder, at, &owed, cycle);
}

bool components_find_cycle(Graph *graph, StateId bound, GArray *cycle)
{
    Allowance *allowance = graph->nodes.allowance;
    Finder finder = {
        graph,         REGION(allowance), REGION(allowance), REGION(allowance), .tag = FIRST_TAG,
        .entry = bound};
    if (!graph_cover(graph, bound))
        return false;
    bool searched = true;
    for (StateId state = bound; searched && state-- > 0;)
        if (graph_node(graph, state)->steps && graph_node(graph, state)->mark == UNSEEN)
            searched = search_from(&finder, state);
    region_release(&finder.frames);
    region_release(&finder.roots);
    region_release(&finder.open);
    if (finder.entry < bound)
        trace_cycle(&finder, bound, cycle);
    for (StateId state = 0; state < bound; state++)
        if (graph_node(graph, state)->mark != UNSEEN)
            graph_node(graph, state)->mark = UNSEEN;
    return searched || cycle->len;
}
