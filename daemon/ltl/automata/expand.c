/* Lists of steps are built on top of one stack; a list is known by the index where it starts. */
#include "ltl/automata/expand.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_PRUNED_LIST 512 /* pruning is quadratic */

static BddStore *store_of(const Expander *expander)
{
    return &expander->goals->alphabet->store;
}

static Step *step_at(const Expander *expander, unsigned index)
{
    return &g_array_index(expander->stack, Step, index);
}

static void push(Expander *expander, Step step)
{
    Goals *goals = expander->goals;
    if (step.guard == BDD_FALSE || step.next == goals->never)
        return;
    /* The stack's room, and that of its sorting, counts for as long as it is in use. */
    Meter *meter = goals->meter;
    size_t room = 3 * sizeof(Step) * expander->stack->len;
    if (meter_memory(meter, room))
        g_array_append_val(expander->stack, step);
    meter->memory -= room;
}

static void push_plain(Expander *expander, Bdd guard, Goal *next, unsigned awaited)
{
    push(expander, (Step){next, bdd_and(store_of(expander), guard, expander->letters), awaited});
}

static void push_all(Expander *expander, const Expansion *expansion)
{
    for (unsigned i = 0; i < expansion->count; i++)
        push(expander, expansion->steps[i]);
}

static int by_destination(const void *first, const void *second)
{
    const Step *a = first, *b = second;
    if (a->next != b->next)
        return a->next->id < b->next->id ? -1 : 1;
    return (a->awaited < b->awaited) - (a->awaited > b->awaited);
}

/* Joins the steps that differ only in their guard. */
static void merge(Expander *expander, unsigned start)
{
    unsigned count = expander->stack->len - start, kept = 0;
    if (count < 2)
        return;
    Step *steps = step_at(expander, start);
    qsort(steps, count, sizeof(Step), by_destination);
    for (unsigned i = 0; i < count; i++) {
        if (kept && by_destination(&steps[kept - 1], &steps[i]) == 0)
            steps[kept - 1].guard =
                bdd_or(store_of(expander), steps[kept - 1].guard, steps[i].guard);
        else
            steps[kept++] = steps[i];
    }
    g_array_set_size(expander->stack, start + kept);
}

/* Takes from each step the letters on which another one leaves less to do. */
static void prune(Expander *expander, unsigned start)
{
    unsigned count = expander->stack->len - start;
    if (count < 2 || count > LONGEST_PRUNED_LIST)
        return;
    Step *steps = step_at(expander, start);
    unsigned kept = 0;
    for (unsigned i = 0; i < count && meter_work(expander->goals->meter, count); i++) {
        Step *step = &steps[i];
        for (unsigned j = 0; j < count && step->guard != BDD_FALSE; j++)
            if (j != i && steps[j].awaited >= step->awaited &&
                goal_implies(expander->goals, step->next, steps[j].next))
                step->guard = bdd_without(store_of(expander), step->guard, steps[j].guard);
    }
    for (unsigned i = 0; i < count; i++)
        if (steps[i].guard != BDD_FALSE)
            steps[kept++] = steps[i];
    g_array_set_size(expander->stack, start + kept);
}

static Goal *both(Goals *goals, Goal *first, Goal *second)
{
    if (first == goals->done || first == second)
        return second;
    if (second == goals->done)
        return first;
    return goal_join(goals, GOAL_ALL, (Goal *[]){first, second}, 2);
}

/* Replaces the list at START by the ways of taking one of its steps and one of FACTOR. */
static void multiply(Expander *expander, unsigned start, const Step *factor, unsigned count)
{
    unsigned end = expander->stack->len;
    for (unsigned i = start; i < end && meter_work(expander->goals->meter, count); i++) {
        Step step = *step_at(expander, i);
        for (unsigned j = 0; j < count; j++) {
            const Step *other = &factor[j];
            Bdd guard = bdd_and(store_of(expander), step.guard, other->guard);
            if (guard != BDD_FALSE)
                push(expander, (Step){both(expander->goals, step.next, other->next), guard,
                                      MIN(step.awaited, other->awaited)});
        }
    }
    if (end > start)
        g_array_remove_range(expander->stack, start, end - start);
    if (!expander->goals->meter->stopped)
        merge(expander, start);
}

/* Multiplies by one conjunct at a time. Under `[]` each `<> p` is then absorbed as it comes, where
 * their own product would have a step for each subset. */
static void multiply_by_goal(Expander *expander, unsigned start, Goal *goal, unsigned from)
{
    if (goal->kind != GOAL_ALL) {
        const Expansion *factor = expand_goal(expander, goal, from);
        multiply(expander, start, factor->steps, factor->count);
        return;
    }
    if (goal->guard != BDD_TRUE)
        multiply(expander, start, &(Step){expander->goals->done, goal->guard, NOTHING_AWAITED}, 1);
    unsigned prune_at = 8;
    for (unsigned i = goal->count; i-- > 0 && expander->stack->len > start;) {
        if (expander->stack->len - start >= prune_at) {
            prune(expander, start);
            prune_at = 2 * (expander->stack->len - start);
        }
        multiply_by_goal(expander, start, goal->parts[i], from);
    }
}

static void push_steps(Expander *expander, Goal *goal, unsigned from)
{
    unsigned start = expander->stack->len;
    switch (goal->kind) {
    case GOAL_ALL:
        push_plain(expander, BDD_TRUE, expander->goals->done, NOTHING_AWAITED);
        multiply_by_goal(expander, start, goal, from);
        break;
    case GOAL_ANY:
        push_plain(expander, goal->guard, expander->goals->done, NOTHING_AWAITED);
        for (unsigned i = 0; i < goal->count; i++)
            push_all(expander, expand_goal(expander, goal->parts[i], from));
        break;
    case GOAL_NEXT:
        push_plain(expander, BDD_TRUE, goal->parts[0], NOTHING_AWAITED);
        break;
    case GOAL_UNTIL:
    case GOAL_WEAK_UNTIL: /* (left && X goal) || right */
        push_plain(expander, BDD_TRUE, goal,
                   goal->kind == GOAL_UNTIL && goal->id >= from ? goal->id : NOTHING_AWAITED);
        multiply_by_goal(expander, start, goal->parts[0], from);
        push_all(expander, expand_goal(expander, goal->parts[1], from));
        break;
    case GOAL_RELEASE: /* (left || X goal) && right */
        push_plain(expander, BDD_TRUE, goal, NOTHING_AWAITED);
        push_all(expander, expand_goal(expander, goal->parts[0], from));
        multiply_by_goal(expander, start, goal->parts[1], from);
        break;
    }
}

const Expansion *expand_goal(Expander *expander, Goal *goal, unsigned from)
{
    static const Expansion NONE = {0};
    if (from <= goal->first_until)
        from = 0;
    else if (from > goal->last_until)
        from = NOTHING_AWAITED;
    for (const Expansion *known = goal->expansions; known; known = known->other)
        if (known->from == from)
            return known;
    if (!meter_work(expander->goals->meter, 8))
        return &NONE;
    unsigned start = expander->stack->len;
    push_steps(expander, goal, from);
    if (expander->goals->meter->stopped) {
        g_array_set_size(expander->stack, start);
        return &NONE;
    }
    merge(expander, start);
    prune(expander, start);
    unsigned count = expander->stack->len - start;
    Expansion *expansion =
        goals_allocate(expander->goals, sizeof(Expansion) + count * sizeof(Step));
    *expansion = (Expansion){.other = goal->expansions, .from = from, .count = count};
    if (count)
        memcpy(expansion->steps, step_at(expander, start), count * sizeof(Step));
    g_array_set_size(expander->stack, start);
    goal->expansions = expansion;
    return expansion;
}
