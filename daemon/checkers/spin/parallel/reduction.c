#include "checkers/spin/parallel/reduction.h"

static bool any_option(const Place *place, unsigned traits)
{
    place_each_option (option, place)
        if (option->traits & traits)
            return true;
    return false;
}

/* Whether a sender can tell that its receiver is not yet there: it then breaks its atomic sequence,
 * takes an `else`, or goes on instead of escaping. */
static bool notices_late_receivers(const Chart *chart, unsigned type)
{
    for (unsigned state = 0; state < chart_state_count(chart, type); state++) {
        const Place *place = chart_place(chart, type, state);
        place_each_option (option, place)
            if ((option->atomic &&
                 any_option(chart_place(chart, type, option->st), OPTION_SENDS)) ||
                ((option->escape || option->traits & OPTION_ELSE) &&
                 any_option(place, OPTION_SENDS)))
                return true;
    }
    return false;
}

/* A process must not be hurried from or to a place with one of the `seen` traits. */
static bool may_be_eager(const Chart *chart, unsigned type, const Place *place, unsigned seen)
{
    place_each_option (option, place)
        if (!(option->traits & OPTION_PRIVATE) || option->atomic || option->escape || !option->st ||
            chart_place(chart, type, option->st)->traits & seen)
            return false;
    return place->count && !(place->traits & seen);
}

/* Hurrying round a loop that never comes to a shared statement would gain nothing. */
static void drop_endless_loops(const Chart *chart, unsigned type)
{
    unsigned count = chart_state_count(chart, type);
    g_autofree bool *leaves = g_new0(bool, count);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned state = count; state-- > 0;)
            place_each_option (option, chart_place(chart, type, state))
                if (!leaves[state] &&
                    (leaves[option->st] ||
                     !(chart_place(chart, type, option->st)->traits & PLACE_EAGER)))
                    changed = leaves[state] = true;
    }
    for (unsigned state = 0; state < count; state++) {
        Place *place = chart_place(chart, type, state);
        if (!leaves[state] && place->traits & PLACE_LOOPS)
            place->traits &= ~(PLACE_EAGER | PLACE_LOOPS);
    }
}

typedef struct {
    unsigned state, option;
} Visit;

/* Every cycle has a step back to a place on the stack of a depth-first walk. */
static void mark_loops(const Chart *chart, unsigned type)
{
    enum { NEW, OPEN, DONE };
    unsigned count = chart_state_count(chart, type);
    g_autofree guint8 *marks = g_new0(guint8, count);
    g_autofree Visit *stack = g_new(Visit, count);
    for (unsigned root = 0; root < count; root++) {
        unsigned depth = marks[root] == NEW;
        stack[0] = (Visit){root, 0};
        while (depth) {
            Visit *top = &stack[depth - 1];
            const Place *place = chart_place(chart, type, top->state);
            bool goes_on = place->traits & PLACE_EAGER && top->option < place->count;
            marks[top->state] = goes_on ? OPEN : DONE;
            unsigned target = goes_on ? place->first[top->option++].st : 0;
            if (!goes_on)
                depth--;
            else if (marks[target] == OPEN)
                chart_place(chart, type, target)->traits |= PLACE_LOOPS;
            else if (marks[target] == NEW)
                stack[depth++] = (Visit){target, 0};
        }
    }
}

void reduction_mark(Chart *chart, bool cycles, bool fair)
{
    const BoundTables *tables = chart->tables;
    if (tables->watches_control)
        return;
    /* Under fairness, a receiver that arrives makes its sender able to move. */
    bool receivers_seen = fair;
    for (unsigned type = 0; type < chart->type_count; type++)
        receivers_seen = receivers_seen || notices_late_receivers(chart, type);
    unsigned seen = PLACE_WATCHED | (cycles ? PLACE_ACCEPTS : 0) |
                    (tables->seeks_non_progress ? PLACE_PROGRESSES : 0) |
                    (tables->has_rendezvous && receivers_seen ? PLACE_RECEIVES : 0);

    for (unsigned type = 0; type < chart->type_count; type++) {
        BoundProctype proctype;
        tables->describe(type, &proctype);
        if (proctype.is_claim)
            continue;
        for (int state = 0; state < proctype.state_count; state++)
            if (may_be_eager(chart, type, chart_place(chart, type, state), seen))
                chart_place(chart, type, state)->traits |= PLACE_EAGER;
        mark_loops(chart, type);
        drop_endless_loops(chart, type);
        for (int state = 0; state < proctype.state_count; state++)
            place_each_option (option, chart_place(chart, type, state))
                if (chart_place(chart, type, option->st)->traits & PLACE_EAGER)
                    option->traits |= OPTION_TO_EAGER | OPTION_INVOLVED;
    }
}
