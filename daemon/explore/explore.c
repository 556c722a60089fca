/* The sweep goes in legs, each a quarter longer than all before it. Beside each leg the dive gets
 * an effort that depends on the counts so far alone, and results are compared between legs. So
 * which of the two finds a violation is no matter of chance. */
#include "explore/explore.h"

#include "explore/dive.h"
#include "explore/sweep.h"
#include "explore/team.h"
#include "explore/witness.h"

#define FIRST_LEG 1024
#define FIRST_DIVE 20000 /* states; a smaller sweep is over too soon to need one */
#define NARROW_LEVEL 32  /* with fewer states in a level, the sweep itself is deep */
#define DIVE_SLICE 512   /* expansions */
#define DIVE_MEMORY ((size_t)32 << 20)
#define EARLY_STATES 400000
#define VAST_STATES 16000000
/* After the dive has found a way, the sweep looks for a shorter one among so many more. */
#define SHORTER_WAY_STATES 1000000
#define SHORTER_WAY_BYTES ((size_t)64 << 20)
#define CYCLE_CHECK_GROWTH 8
#define REST_US 20000

typedef struct {
    const ExploreLimits *limits;
    Pulse *pulse;
    Allowance allowance;
    Dictionary dictionary;
    Scout *scout;
    Sweep *sweep;

    uint64_t width, earlier_width; /* of the average level in the last leg, and in the one before */

    Dive *dive;
    uint64_t dive_until;   /* its effort */
    _Atomic(Path *) catch; /* a dive's */
    atomic_int hunters;
} Search;

static bool dive_a_little(void *data, Scout *scout)
{
    Search *search = data;
    search->catch = dive_continue(search->dive, scout, DIVE_SLICE);
    return !search->catch && dive_effort(search->dive) < search->dive_until;
}

/* How many states the sweep expands for each of the dive's. Once the levels shrink, the sweep will
 * soon have seen everything; if they go on growing, it may never. */
static uint64_t dive_share(const Search *search, uint64_t states)
{
    if (search->width < search->earlier_width / 10 * 9)
        return 64;
    return states < EARLY_STATES || states > VAST_STATES ? 4 : 10;
}

static void run_leg(Search *search, const SweepLeg *leg)
{
    const SweepStatus *status = sweep_status(search->sweep), before = *status;
    sweep_run(search->sweep, leg);
    search->earlier_width = search->width;
    search->width = (status->states - before.states) / MAX(status->depth - before.depth, 1);
}

static bool plans_dive(Search *search, uint64_t leg_states)
{
    const SweepStatus *status = sweep_status(search->sweep);
    const ExploreLimits *limits = search->limits;
    if (search->catch || limits->most_states || limits->most_depth || status->states < FIRST_DIVE ||
        status->states < NARROW_LEVEL * status->depth)
        return false;
    if (!search->dive)
        search->dive = dive_new(&search->allowance, MIN(DIVE_MEMORY, limits->memory / 16), 0, 1);
    search->dive_until += (leg_states - status->states) / dive_share(search, status->states);
    return search->dive && dive_effort(search->dive) < search->dive_until;
}

/* Returns the violating cycle that ended it, if one did. */
static Path *sweep_to_end(Search *search)
{
    const SweepStatus *status = sweep_status(search->sweep);
    const ExploreLimits *limits = search->limits;
    uint64_t most_states = limits->most_states ? limits->most_states : UINT64_MAX;
    uint64_t most_depth = limits->most_depth ? limits->most_depth : UINT64_MAX, checked = 0;
    for (bool last = false; !last;) {
        SweepLeg leg = {MIN(status->states + status->states / 4 + FIRST_LEG, most_states),
                        most_depth, NULL, search};
        leg.errand = plans_dive(search, leg.states) ? dive_a_little : NULL;
        run_leg(search, &leg);
        if (search->catch && leg.errand)
            most_states =
                status->states +
                MIN(SHORTER_WAY_STATES, SHORTER_WAY_BYTES / search->scout->space->initial_size);
        last = status->end != SWEEP_UNFINISHED || status->states >= most_states ||
               status->depth >= most_depth;
        if (status->end == SWEEP_FULL)
            g_clear_pointer(&search->dive, dive_free);
        bool due = last || status->states >= CYCLE_CHECK_GROWTH * checked;
        if (!due || !search->scout->space->cycles || status->end == SWEEP_FOUND)
            continue;
        checked = status->states;
        Path *cycle = sweep_find_cycle(search->sweep);
        if (cycle)
            return cycle;
    }
    return NULL;
}

static void hunt(void *data)
{
    Search *search = data;
    Pulse *pulse = search->pulse;
    int rank = search->hunters++, threads = search->limits->threads;
    Scout *scout = scout_new(search->scout->space, &search->dictionary);
    Dive *dive =
        dive_new(&search->allowance, search->limits->memory / 8 * 7 / threads, rank, threads);
    while (scout && dive && !pulse->stop && !search->catch) {
        if (rank > 0 && rank >= pulse->cores) {
            g_usleep(REST_US);
            continue;
        }
        Path *path = dive_continue(dive, scout, DIVE_SLICE), *none = NULL;
        if (path && !atomic_compare_exchange_strong(&search->catch, &none, path))
            path_free(path);
        pulse->states += DIVE_SLICE;
        pulse->depth = MAX(pulse->depth, dive_depth(dive));
        pulse->bytes = search->allowance.used;
    }
    dive_free(dive);
    if (scout)
        scout_free(scout);
}

static ExploreOutcome outcome_without_path(const Search *search, const SweepStatus *status)
{
    switch (status->end) {
    case SWEEP_COMPLETE:
        return EXPLORE_HOLDS;
    case SWEEP_FULL:
        return EXPLORE_FULL;
    default:
        return search->limits->most_depth && status->depth >= search->limits->most_depth
                   ? EXPLORE_TOO_DEEP
                   : EXPLORE_STOPPED;
    }
}

static Exploration conduct(Search *search)
{
    const ExploreLimits *limits = search->limits;
    search->sweep =
        sweep_new(search->scout, &search->allowance, search->pulse, limits->threads, limits->grain);
    g_autoptr(Path) path = sweep_to_end(search);
    SweepStatus status = *sweep_status(search->sweep);
    bool settled = path || status.finding == FINDING_VIOLATION;
    if (!path && status.finding)
        path = sweep_path_to(search->sweep, status.found);
    g_clear_pointer(&search->sweep, sweep_free);
    g_clear_pointer(&search->dive, dive_free);
    if (!settled && !search->catch && status.end == SWEEP_FULL && limits->hunts) {
        search->pulse->hunting = true;
        team_run(limits->threads, hunt, search);
    }

    g_autoptr(Path) catch = search->catch;
    const Path *best = settled || !catch ? path : catch;
    /* With more memory, a violation might turn up to outweigh the error. */
    if (!best || (best == path && !settled && status.end == SWEEP_FULL && !limits->hunts))
        return (Exploration){outcome_without_path(search, &status), status.states, status.depth,
                             false};
    if (best == catch)
        witness_tighten(catch, search->scout);
    witness_write(best, search->scout);
    return (Exploration){best->cycle == PATH_NO_CYCLE ? EXPLORE_FINDING : EXPLORE_CYCLE,
                         status.states, MAX(status.depth, best->stops->len - 1), best == path};
}

Exploration explore(Space *space, const ExploreLimits *limits, Pulse *pulse)
{
    Search search = {limits, pulse, .allowance = {.limit = limits->memory}};
    dictionary_init(&search.dictionary, space);
    search.scout = scout_new(space, &search.dictionary);
    Exploration exploration = {.outcome = EXPLORE_FAILED};
    if (search.scout) {
        exploration = conduct(&search);
        scout_free(search.scout);
    }
    dictionary_clear(&search.dictionary);
    return exploration;
}
