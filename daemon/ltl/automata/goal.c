#include "ltl/automata/goal.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK_BYTES 8192
#define SET_ENTRY_BYTES 32

static guint hash_goal(gconstpointer key)
{
    const Goal *goal = key;
    guint hash = goal->guard * 8 + goal->kind;
    for (unsigned i = 0; i < goal->count; i++)
        hash = hash * 1000003 + goal->parts[i]->id;
    return hash;
}

static gboolean same_goal(gconstpointer first, gconstpointer second)
{
    const Goal *a = first, *b = second;
    return a->kind == b->kind && a->guard == b->guard && a->count == b->count &&
           (!a->count || memcmp(a->parts, b->parts, a->count * sizeof(Goal *)) == 0);
}

void goals_init(Goals *goals, LtlAlphabet *alphabet, Meter *meter)
{
    *goals = (Goals){
        .alphabet = alphabet,
        .meter = meter,
        .set = g_hash_table_new(hash_goal, same_goal),
        .blocks = g_ptr_array_new_with_free_func(g_free),
        .scratch = g_ptr_array_new(),
    };
    goals->never = goal_condition(goals, BDD_FALSE);
    goals->done = goal_condition(goals, BDD_TRUE);
}

void goals_clear(Goals *goals)
{
    g_hash_table_unref(goals->set);
    g_ptr_array_unref(goals->blocks);
    g_ptr_array_unref(goals->scratch);
}

void *goals_allocate(Goals *goals, size_t bytes)
{
    bytes = (bytes + 7) / 8 * 8;
    if (bytes > goals->free_bytes) {
        goals->free_bytes = MAX(bytes, BLOCK_BYTES);
        goals->free_space = g_malloc(goals->free_bytes);
        g_ptr_array_add(goals->blocks, goals->free_space);
        meter_memory(goals->meter, goals->free_bytes);
    }
    goals->free_bytes -= bytes;
    goals->free_space += bytes;
    return goals->free_space - bytes;
}

static void classify(const Goals *goals, Goal *goal)
{
    bool junction = goal->kind == GOAL_ALL || goal->kind == GOAL_ANY;
    goal->eventual = goal->universal =
        goal->guard <= BDD_TRUE && (junction || goal->kind == GOAL_NEXT);
    goal->first_until = goal->kind == GOAL_UNTIL ? goal->id : UINT_MAX;
    goal->last_until = goal->kind == GOAL_UNTIL ? goal->id : 0;
    for (unsigned i = 0; i < goal->count; i++) {
        const Goal *part = goal->parts[i];
        goal->eventual &= part->eventual;
        goal->universal &= part->universal;
        if (goal->kind != GOAL_NEXT) {
            goal->first_until = MIN(goal->first_until, part->first_until);
            goal->last_until = MAX(goal->last_until, part->last_until);
        }
    }
    if (goal->kind == GOAL_UNTIL && goal->parts[0] == goals->done) {
        goal->eventual = true;
        goal->universal = goal->parts[1]->universal;
    } else if (goal->kind == GOAL_RELEASE && goal->parts[0] == goals->never) {
        goal->universal = true;
        goal->eventual = goal->parts[1]->eventual;
    }
}

Goal *goal_make(Goals *goals, GoalKind kind, Bdd guard, Goal **parts, unsigned count)
{
    Goal wanted = {.kind = kind, .guard = guard, .count = count, .parts = parts};
    Goal *goal = g_hash_table_lookup(goals->set, &wanted);
    if (goal)
        return goal;
    goal = goals_allocate(goals, sizeof(Goal) + count * sizeof(Goal *));
    *goal = wanted;
    goal->parts = (Goal **)(goal + 1);
    for (unsigned i = 0; i < count; i++)
        goal->parts[i] = parts[i];
    goal->id = g_hash_table_size(goals->set) + 1;
    classify(goals, goal);
    g_hash_table_add(goals->set, goal);
    meter_memory(goals->meter, SET_ENTRY_BYTES);
    return goal;
}

Goal *goal_condition(Goals *goals, Bdd guard)
{
    return goal_make(goals, GOAL_ALL, guard, NULL, 0);
}

/* Any goal seen as a junction of one kind. */
typedef struct {
    Bdd guard;
    Goal **parts;
    unsigned count;
} Junction;

static Junction as_junction(Goal **goal, GoalKind kind)
{
    if ((*goal)->kind == kind || !(*goal)->count)
        return (Junction){(*goal)->guard, (*goal)->parts, (*goal)->count};
    return (Junction){kind == GOAL_ALL ? BDD_TRUE : BDD_FALSE, goal, 1};
}

static int by_id(const void *first, const void *second)
{
    const Goal *a = *(Goal *const *)first, *b = *(Goal *const *)second;
    return (a->id > b->id) - (a->id < b->id);
}

/* `p V q` demands q now, so beside it q adds nothing. This keeps `[] <> p` to one goal. */
static void mark_absorbed(Goal **parts, unsigned count, bool absorbed)
{
    for (unsigned i = 0; i < count; i++) {
        if (parts[i]->kind != GOAL_RELEASE)
            continue;
        Junction demanded = as_junction(&parts[i]->parts[1], GOAL_ALL);
        for (unsigned j = 0; j < demanded.count; j++)
            demanded.parts[j]->absorbed = absorbed;
    }
}

/* Sorts the parts, and moves those that count to the front. Returns how many do. */
static unsigned tidy_parts(Goal **parts, unsigned count, GoalKind kind)
{
    qsort(parts, count, sizeof(Goal *), by_id);
    mark_absorbed(parts, count, kind == GOAL_ALL);
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        Goal *part = parts[i];
        if (part->absorbed || (kept && parts[kept - 1] == part))
            continue;
        parts[i] = parts[kept];
        parts[kept++] = part;
    }
    mark_absorbed(parts, count, false);
    return kept;
}

Goal *goal_join(Goals *goals, GoalKind kind, Goal **operands, unsigned count)
{
    Bdd neutral = kind == GOAL_ALL ? BDD_TRUE : BDD_FALSE, guard = neutral;
    GPtrArray *parts = goals->scratch;
    g_ptr_array_set_size(parts, 0);
    /* Later operands have later variables, so from the right each step adds a root. */
    for (unsigned i = count; i-- > 0;) {
        Junction operand = as_junction(&operands[i], kind);
        guard = bdd_apply(&goals->alphabet->store, kind == GOAL_ALL ? LTL_AND : LTL_OR,
                          operand.guard, guard);
        for (unsigned j = 0; j < operand.count; j++)
            g_ptr_array_add(parts, operand.parts[j]);
    }
    meter_work(goals->meter, parts->len);
    if (!parts->len || guard == !neutral)
        return goal_condition(goals, guard);
    unsigned kept = parts->len == 1 ? 1 : tidy_parts((Goal **)parts->pdata, parts->len, kind);
    if (kept == 1 && guard == neutral)
        return parts->pdata[0];
    return goal_make(goals, kind, guard, (Goal **)parts->pdata, kept);
}

bool goal_implies(Goals *goals, Goal *strong, Goal *weak)
{
    Junction more = as_junction(&strong, GOAL_ALL), fewer = as_junction(&weak, GOAL_ALL);
    unsigned found = 0;
    for (unsigned i = 0; i < more.count && found < fewer.count; i++)
        found += more.parts[i] == fewer.parts[found];
    return found == fewer.count && bdd_implies(&goals->alphabet->store, more.guard, fewer.guard);
}
