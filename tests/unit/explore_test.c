/* The search on made-up graphs, whose answers a plain walk gives. */
#include "explore/explore.h"

#include <glib.h>
#include <string.h>

#define SIZE (4 * SPACE_BLOCK)
#define PROCESSES 3
#define MIB ((size_t)1 << 20)

/* Node 0 is the initial one. Where a process leads from each node follows from the seed. */
typedef struct {
    Space space;
    uint32_t seed, nodes;
    uint32_t blocked, accepting; /* in so many of 16 cases */
    bool layered;                /* a node's low 16 bits are its depth */
    uint32_t violation;          /* a node, or if layered a depth; or 0 */
    int width;                   /* bytes of a state that depend on its node */
    uint8_t initial[SIZE];

    GArray *trail; /* of Hop */
    guint cycle;
    bool fickle; /* the search starts with one core, and others come and go */
    Pulse pulse;
} Maze;

typedef struct {
    uint32_t from, to;
    int process;
} Hop;

struct Walker {
    Maze *maze;
    Hop hop;
};

static uint32_t noise(const Maze *maze, uint32_t node, uint32_t what)
{
    uint64_t bits = ((uint64_t)node << 32 | what) + maze->seed * UINT64_C(0x9e3779b97f4a7c15);
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return bits >> 32;
}

static bool can_move(const Maze *maze, uint32_t node, int process)
{
    return noise(maze, node, process) % 16 >= maze->blocked;
}

static bool accepts(const Maze *maze, uint32_t node)
{
    return noise(maze, node, 10) % 16 < maze->accepting;
}

static uint32_t target(const Maze *maze, uint32_t node, int process)
{
    uint32_t jump = noise(maze, node, 20 + process);
    return maze->layered ? jump << 16 | (uint16_t)(node + 1) : jump % maze->nodes;
}

static bool violates(const Maze *maze, uint32_t node)
{
    return maze->violation && (maze->layered ? (uint16_t)node : node) == maze->violation;
}

static void spell(const Maze *maze, uint32_t node, uint8_t *state)
{
    memset(state, 0, SIZE);
    memcpy(state, &node, sizeof node);
    for (int i = 0; i < maze->width; i++)
        state[SIZE - 1 - i] = noise(maze, node, 30 + i) % 5;
}

/* It takes longer than a thread without a core sleeps. */
static void change_cores(Pulse *pulse)
{
    g_usleep(1000);
    pulse->cores = pulse->cores == 1 ? 4 : 1;
    g_usleep(25000);
}

static Labels expand(Walker *walker, const uint8_t *state, G_GNUC_UNUSED size_t size,
                     SpaceVisit *visit, void *visitor)
{
    const Maze *maze = walker->maze;
    uint8_t next[SIZE];
    uint32_t node;
    memcpy(&node, state, sizeof node);
    if (maze->fickle && node % 8192 == 1 && maze->pulse.states > 10000)
        change_cores(&walker->maze->pulse);
    spell(maze, node, next);
    g_assert_cmpmem(state, SIZE, next, SIZE);
    Labels labels = {.accepting = accepts(maze, node)};
    for (int process = 0; process < PROCESSES; process++) {
        if (!can_move(maze, node, process))
            continue;
        walker->hop = (Hop){node, target(maze, node, process), process};
        labels.able |= 1U << process;
        spell(maze, walker->hop.to, next);
        visit(visitor, &(Successor){next, SIZE, 1U << process, true});
    }
    labels.finding = violates(maze, node) ? FINDING_VIOLATION : FINDING_NONE;
    return labels;
}

static Walker *open_walker(Space *space)
{
    return g_memdup2(&(Walker){.maze = (Maze *)space}, sizeof(Walker));
}

static void close_walker(Walker *walker)
{
    g_free(walker);
}

static void rehearse(Walker *walker)
{
    g_array_set_size(walker->maze->trail, 0);
}

static void write_step(Walker *walker)
{
    g_array_append_val(walker->maze->trail, walker->hop);
}

static void write_cycle(Walker *walker)
{
    walker->maze->cycle = walker->maze->trail->len;
}

static void write_finding(Walker *walker, const uint8_t *state, G_GNUC_UNUSED size_t size)
{
    uint32_t node;
    memcpy(&node, state, sizeof node);
    g_assert_true(violates(walker->maze, node));
}

static Exploration search(Maze *maze, ExploreLimits limits, bool cycles, bool fair)
{
    spell(maze, 0, maze->initial);
    maze->space = (Space){maze->initial, SIZE,   SIZE,     cycles,     fair,        open_walker,
                          close_walker,  expand, rehearse, write_step, write_cycle, write_finding};
    limits.memory = limits.memory ? limits.memory : 256 * MIB;
    maze->pulse = (Pulse){.cores = maze->fickle ? 1 : limits.threads};
    Exploration found = explore(&maze->space, &limits, &maze->pulse);
    for (guint i = 0, at = 0; i < maze->trail->len; at = g_array_index(maze->trail, Hop, i++).to)
        g_assert_cmpuint(g_array_index(maze->trail, Hop, i).from, ==, at);
    return found;
}

/* Steps from `start` to each node, plus 1; 0 where there is no way. */
static guint *distances(const Maze *maze, uint32_t start, guint *count)
{
    guint *distance = g_new0(guint, maze->nodes);
    g_autofree uint32_t *queue = g_new(uint32_t, maze->nodes);
    guint end = distance[queue[0] = start] = 1;
    for (guint i = 0; i < end; i++)
        for (int process = 0; process < PROCESSES; process++) {
            uint32_t next = target(maze, queue[i], process);
            if (can_move(maze, queue[i], process) && !distance[next])
                distance[queue[end++] = next] = distance[queue[i]] + 1;
        }
    *count = end;
    return distance;
}

static void counts_every_state_once(void)
{
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(Hop));
    for (int width = 0; width <= 100; width += 50) {
        Maze maze = {.seed = 1, .nodes = width ? 5000 : 100000, .width = width, .trail = trail};
        guint count;
        g_free(distances(&maze, 0, &count));
        for (int threads = 1; threads <= 8; threads *= 2 + 2 * (threads > 1)) {
            Exploration found = search(&maze, (ExploreLimits){.threads = threads}, false, false);
            g_assert_cmpint(found.outcome, ==, EXPLORE_HOLDS);
            g_assert_cmpuint(found.states, ==, count);
        }
    }
}

static void cores_may_come_and_go(void)
{
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(Hop));
    Maze maze = {.seed = 1, .nodes = 100000, .trail = trail, .fickle = true};
    guint count;
    g_free(distances(&maze, 0, &count));
    Exploration found = search(&maze, (ExploreLimits){.threads = 4}, false, false);
    g_assert_cmpint(found.outcome, ==, EXPLORE_HOLDS);
    g_assert_cmpuint(found.states, ==, count);
}

static void finds_a_shortest_way(void)
{
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(Hop));
    for (uint32_t seed = 0; seed < 20; seed++) {
        Maze maze = {.seed = seed, .nodes = 5000, .blocked = 4, .violation = 77, .trail = trail};
        guint count;
        g_autofree guint *distance = distances(&maze, 0, &count);
        Exploration found =
            search(&maze, (ExploreLimits){.threads = 1 + seed % 4, .grain = 2}, false, false);
        g_assert_cmpint(found.outcome, ==, distance[77] ? EXPLORE_FINDING : EXPLORE_HOLDS);
        g_assert_true(!distance[77] || trail->len == distance[77] - 1);
    }
}

static uint64_t owed_by(const Maze *maze, uint32_t node, int mover, bool fair)
{
    uint64_t able = 0;
    for (int process = 0; fair && process < PROCESSES; process++)
        able |= (uint64_t)can_move(maze, node, process) << process;
    return space_owed(able, 1U << mover, accepts(maze, node));
}

static bool has_violating_cycle(const Maze *maze, bool fair)
{
    g_autoptr(GPtrArray) from = g_ptr_array_new_with_free_func(g_free);
    guint count;
    for (uint32_t node = 0; node < maze->nodes; node++)
        g_ptr_array_add(from, distances(maze, node, &count));
    guint **reaches = (guint **)from->pdata;
    for (uint32_t root = 0; root < maze->nodes; root++) {
        uint64_t owed = OWED_ALL;
        for (uint32_t node = 0; reaches[0][root] && node < maze->nodes; node++)
            for (int process = 0; process < PROCESSES; process++)
                if (can_move(maze, node, process) && reaches[root][node] &&
                    reaches[target(maze, node, process)][root])
                    owed &= owed_by(maze, node, process, fair);
        if (!owed)
            return true;
    }
    return false;
}

static void assert_violating_cycle(const Maze *maze, bool fair)
{
    const Hop *first = &g_array_index(maze->trail, Hop, maze->cycle);
    const Hop *last = &g_array_index(maze->trail, Hop, maze->trail->len - 1);
    uint64_t owed = OWED_ALL;
    for (const Hop *hop = first; hop <= last; hop++)
        owed &= owed_by(maze, hop->from, hop->process, fair);
    g_assert_cmpuint(first->from, ==, last->to);
    g_assert_cmpuint(owed, ==, 0);
}

static void finds_just_the_violating_cycles(void)
{
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(Hop));
    int violated[2] = {0};
    for (uint32_t run = 0; run < 1000; run++) {
        bool fair = run % 2;
        Maze maze = {.seed = run / 2, .nodes = 40, .blocked = 9, .accepting = 5, .trail = trail};
        Exploration found =
            search(&maze, (ExploreLimits){.threads = 1 + run % 3, .grain = 1}, true, fair);
        g_assert_cmpint(found.outcome, ==,
                        has_violating_cycle(&maze, fair) ? EXPLORE_CYCLE : EXPLORE_HOLDS);
        if (found.outcome == EXPLORE_CYCLE)
            assert_violating_cycle(&maze, fair);
        violated[fair] += found.outcome == EXPLORE_CYCLE;
    }
    g_assert_cmpint(violated[true], >, 50);
    g_assert_cmpint(violated[false], >, violated[true]);
}

/* A depth-first walk gets to the violation in that many steps, a breadth-first one hardly ever. */
static void dives_for_a_deep_violation(void)
{
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(Hop));
    Maze maze = {.layered = true, .violation = 1500, .trail = trail};
    Exploration found = search(&maze, (ExploreLimits){.threads = 2}, false, false);
    g_assert_cmpint(found.outcome, ==, EXPLORE_FINDING);
    g_assert_cmpuint(trail->len, <=, 1500);
}

static void hunts_when_the_states_do_not_fit(void)
{
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(Hop));
    Maze maze = {.layered = true, .violation = 40000, .trail = trail};
    ExploreLimits limits = {.memory = 6 * MIB, .threads = 2};
    g_assert_cmpint(search(&maze, limits, false, false).outcome, ==, EXPLORE_FULL);
    limits.hunts = true;
    g_assert_cmpint(search(&maze, limits, false, false).outcome, ==, EXPLORE_FINDING);
}

static void a_bounded_search_never_holds(void)
{
    g_autoptr(GArray) trail = g_array_new(false, false, sizeof(Hop));
    Maze maze = {.nodes = 100000, .trail = trail};
    g_assert_cmpint(
        search(&maze, (ExploreLimits){.threads = 2, .most_states = 5000}, true, false).outcome, ==,
        EXPLORE_STOPPED);
    g_assert_cmpint(
        search(&maze, (ExploreLimits){.threads = 2, .most_depth = 6}, false, false).outcome, ==,
        EXPLORE_TOO_DEEP);
    for (size_t memory = MIB / 16; memory < 2 * MIB; memory += MIB / 8)
        g_assert_cmpint(
            search(&maze, (ExploreLimits){.memory = memory, .threads = 2}, true, true).outcome, ==,
            EXPLORE_FULL);
}

#define ADD(test) g_test_add_func("/explore/" #test, test)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(counts_every_state_once);
    ADD(cores_may_come_and_go);
    ADD(finds_a_shortest_way);
    ADD(finds_just_the_violating_cycles);
    ADD(dives_for_a_deep_violation);
    ADD(hunts_when_the_states_do_not_fit);
    ADD(a_bounded_search_never_holds);
    return g_test_run();
}
