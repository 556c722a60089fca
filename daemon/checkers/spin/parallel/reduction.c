#include "checkers/spin/parallel/reduction.h"

static bool any_option(const Place *place, unsigned traits)
{
    place_each_option (option, place)
        if (option->traits & traits)
            return true;
    return false;
}

static bool has_escape(const Place *place)
{
    return place->count && place->first->escape;
}

/* Here a process can tell that the other end of a channel is late: it then breaks its atomic
 * sequence, takes an `else`, or goes on instead of escaping. So it does not merely send or receive,
 * but looks. Returns whether a sender does. */
static bool mark_impatience(const Chart *chart, unsigned type)
{
    bool of_sender = false;
    for (unsigned state = 0; state < chart_state_count(chart, type); state++) {
        const Place *place = chart_place(chart, type, state);
        place_each_option (option, place) {
            const Place *impatient[] = {
                option->atomic ? chart_place(chart, type, option->st) : NULL,
                option == place->first && (has_escape(place) || any_option(place, OPTION_ELSE))
                    ? place
                    : NULL};
            for (size_t i = 0; i < G_N_ELEMENTS(impatient); i++) {
                if (!impatient[i])
                    continue;
                of_sender |= any_option(impatient[i], OPTION_SENDS);
                place_each_option (other, impatient[i])
                    other->role = BOUND_LOOKS;
            }
        }
    }
    return of_sender;
}

/* A process must not be hurried from or to a place with one of the `seen` traits. */
static bool may_be_eager(const Chart *chart, unsigned type, const Place *place, unsigned seen,
                         bool transfers)
{
    place_each_option (option, place) {
        bool unseen =
            option->traits & OPTION_PRIVATE ||
            (transfers && option->traits & OPTION_TRANSFER && option->role != BOUND_LOOKS);
        if (!unseen || option->atomic || option->escape || !option->st ||
            chart_place(chart, type, option->st)->traits & seen)
            return false;
    }
    return place->count && !(place->traits & seen);
}

/* Hurrying round a loop that never comes to a shared statement or a receive would not end. */
static void drop_endless_loops(const Chart *chart, unsigned type)
{
    unsigned count = chart_state_count(chart, type);
    g_autofree bool *leaves = g_new0(bool, count);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned state = count; state-- > 0;)
            place_each_option (option, chart_place(chart, type, state))
                if (!leaves[state] &&
                    (leaves[option->st] || option->traits & OPTION_RECEIVES ||
                     !(chart_place(chart, type, option->st)->traits & PLACE_EAGER)))
                    changed = leaves[state] = true;
    }
    for (unsigned state = 0; state < count; state++) {
        Place *place = chart_place(chart, type, state);
        if (!leaves[state] && place->traits & PLACE_LOOPS)
            place->traits &= ~(PLACE_EAGER | PLACE_LOOPS | PLACE_TRANSFERS);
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

static bool is_claim(const Chart *chart, unsigned type)
{
    BoundProctype proctype;
    chart->tables->describe(type, &proctype);
    return proctype.is_claim;
}

static bool claim_uses_channels(const Chart *chart)
{
    for (unsigned type = 0; chart->tables->has_claim && type < chart->type_count; type++)
        for (unsigned state = 0; is_claim(chart, type) && state < chart_state_count(chart, type);
             state++)
            if (any_option(chart_place(chart, type, state), OPTION_USES_CHANNELS))
                return true;
    return false;
}

static void mark_eager_places(Chart *chart, unsigned type, unsigned seen, bool transfers)
{
    for (unsigned state = 0; state < chart_state_count(chart, type); state++) {
        Place *place = chart_place(chart, type, state);
        if (may_be_eager(chart, type, place, seen, transfers))
            place->traits |=
                PLACE_EAGER | (any_option(place, OPTION_TRANSFER) ? PLACE_TRANSFERS : 0);
    }
    mark_loops(chart, type);
    drop_endless_loops(chart, type);
}

void reduction_note_places(Chart *chart)
{
    chart->has_transfers = false;
    for (unsigned index = 0; index <= chart->place_mask; index++)
        chart->has_transfers |= chart->places[index].traits & PLACE_TRANSFERS;
    for (unsigned type = 0; type < chart->type_count; type++)
        for (unsigned state = 0; state < chart_state_count(chart, type); state++)
            place_each_option (option, chart_place(chart, type, state)) {
                option->traits &= ~(OPTION_TO_EAGER | OPTION_WAKES);
                if (chart_place(chart, type, option->st)->traits & PLACE_EAGER)
                    option->traits |= OPTION_TO_EAGER;
                if (chart->has_transfers && option->traits & (OPTION_SENDS | OPTION_RECEIVES))
                    option->traits |= OPTION_WAKES;
            }
}

void reduction_mark(Chart *chart, bool cycles, bool fair)
{
    const BoundTables *tables = chart->tables;
    if (tables->watches_control)
        return;
    /* Under fairness it matters when another process becomes able to move. */
    bool receivers_seen = fair, transfers = !fair && !claim_uses_channels(chart);
    for (unsigned type = 0; type < chart->type_count; type++)
        receivers_seen |= mark_impatience(chart, type);
    unsigned seen = PLACE_WATCHED | (cycles ? PLACE_ACCEPTS : 0) |
                    (tables->seeks_non_progress ? PLACE_PROGRESSES : 0) |
                    (tables->has_rendezvous && receivers_seen ? PLACE_RECEIVES : 0);
    for (unsigned type = 0; type < chart->type_count; type++)
        if (!is_claim(chart, type))
            mark_eager_places(chart, type, seen, transfers);
    reduction_note_places(chart);
}
