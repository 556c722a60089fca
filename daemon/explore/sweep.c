/* The queue is a list of runs of state numbers, level after level. A thread claims a few runs,
 * expands their states and appends the runs of those that were new. Whoever ends a level's last
 * piece starts the next level, so no thread is waited for unless it has work in hand, and a narrow
 * search never wakes a second one.
 *
 * A state does not know its parent. Its run knows the piece that it came from, and expanding that
 * piece again finds the parent when a path is wanted. */
#include "explore/sweep.h"

#include "explore/components.h"
#include "explore/team.h"

#define USUAL_GRAIN 64 /* states in a run, at most */
#define LARGEST_PIECE 1024
#define BATCH_KEYS 96
#define SHARED_LEVEL 3 /* grains; a smaller one is not worth waking a thread for */
#define SHARED_LEG 64
#define SPIN_US 200
#define BENCH_US 20000

typedef struct {
    StateId first;
    uint16_t count, parent_count;
    uint32_t parent; /* the piece: so many runs from this one */
} Run;

/* A state whose successors are in the batch. */
typedef struct {
    StateId id;
    unsigned end;
    Labels labels;
} Source;

typedef struct {
    Sweep *sweep;
    Scout *scout;
    Adder adder;
    GraphWriter writer;
    GArray *fresh;
    Source sources[BATCH_KEYS];
    unsigned source_count;
} Hand;

struct Sweep {
    Space *space;
    Dictionary *dictionary;
    Allowance *allowance;
    Pulse *pulse;
    StateSet set;
    Graph graph;
    Region runs;
    int threads;
    uint64_t grain;
    Hand *hands[TEAM_MOST_THREADS];
    const SweepLeg *leg;
    atomic_uint news; /* changes when an idle thread may have something to do */
    atomic_bool over; /* status.end is set */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t idle, benched;
    SweepStatus status;
    bool leg_over;
    int joined, busy, sleepers;
    uint32_t next_run, level_end, run_count;
    uint64_t unclaimed, next_width; /* states in this level, and in the next */
    GByteArray *found_state;
    uint64_t found_depth;
};

static Run *run_at(const Sweep *sweep, uint32_t index)
{
    return (Run *)sweep->runs.base + index;
}

static Hand *hand_new(Sweep *sweep, Scout *scout)
{
    Hand *hand = g_new(Hand, 1);
    *hand = (Hand){sweep, scout, .adder = {.set = &sweep->set}, .writer = {.graph = &sweep->graph},
                   .fresh = g_array_new(false, false, sizeof(IdRun))};
    return hand;
}

static void end_leg(Sweep *sweep, SweepEnd end)
{
    if (sweep->status.end == SWEEP_UNFINISHED)
        sweep->status.end = end;
    sweep->over = sweep->status.end != SWEEP_UNFINISHED;
    sweep->leg_over = true;
    sweep->news++;
    pthread_cond_broadcast(&sweep->idle);
    pthread_cond_broadcast(&sweep->benched);
}

static bool enqueue(Sweep *sweep, GArray *fresh, uint32_t parent, uint32_t parent_count)
{
    for (guint i = 0; i < fresh->len; i++) {
        IdRun ids = g_array_index(fresh, IdRun, i);
        sweep->status.states += ids.count;
        sweep->next_width += ids.count;
        for (uint32_t done = 0; done < ids.count; done += sweep->grain) {
            if (!region_cover(&sweep->runs, ((size_t)sweep->run_count + 1) * sizeof(Run)))
                return false;
            *run_at(sweep, sweep->run_count++) =
                (Run){ids.first + done, MIN(ids.count - done, sweep->grain), parent_count, parent};
        }
    }
    g_array_set_size(fresh, 0);
    return true;
}

static bool add_initial_state(Sweep *sweep)
{
    Hand *hand = sweep->hands[0];
    uint32_t key[KEY_HEAD_WORDS] = {0};
    uint64_t hash = key_hash(key, KEY_HEAD_WORDS);
    StateId id;
    adder_begin(&hand->adder);
    bool added =
        adder_add(&hand->adder, &(KeyBatch){key, &hash, &id, 1, 1, KEY_HEAD_WORDS}, hand->fresh);
    adder_end(&hand->adder);
    sweep->level_end = sweep->unclaimed = 1;
    added = added && enqueue(sweep, hand->fresh, 0, 0);
    sweep->next_width = 0;
    return added;
}

Sweep *sweep_new(Scout *scout, Allowance *allowance, Pulse *pulse, int threads, unsigned grain)
{
    Sweep *sweep = g_new(Sweep, 1);
    *sweep = (Sweep){.space = scout->space,
                     .dictionary = scout->packer.dictionary,
                     .allowance = allowance,
                     .pulse = pulse,
                     .runs = REGION(allowance),
                     .threads = CLAMP(threads, 1, TEAM_MOST_THREADS),
                     .grain = grain ? MIN(grain, LARGEST_PIECE) : USUAL_GRAIN,
                     .found_state = g_byte_array_new()};
    pthread_mutex_init(&sweep->lock, NULL);
    pthread_cond_init(&sweep->idle, NULL);
    pthread_cond_init(&sweep->benched, NULL);
    sweep->hands[0] = hand_new(sweep, scout);
    bool has_set = state_set_init(&sweep->set, allowance, pulse);
    if (!graph_init(&sweep->graph, allowance, sweep->space->fair) || !has_set ||
        !add_initial_state(sweep))
        sweep->status.end = SWEEP_FULL;
    return sweep;
}

void sweep_free(Sweep *sweep)
{
    for (int i = 0; i < sweep->threads; i++) {
        Hand *hand = sweep->hands[i];
        if (hand && i > 0)
            scout_free(hand->scout);
        if (hand)
            g_array_unref(hand->fresh);
        g_free(hand);
    }
    state_set_clear(&sweep->set);
    graph_clear(&sweep->graph);
    region_release(&sweep->runs);
    g_byte_array_unref(sweep->found_state);
    pthread_mutex_destroy(&sweep->lock);
    pthread_cond_destroy(&sweep->idle);
    pthread_cond_destroy(&sweep->benched);
    g_free(sweep);
}

const SweepStatus *sweep_status(const Sweep *sweep)
{
    return &sweep->status;
}

static bool sorts_before(const Packer *packer, const GByteArray *other)
{
    int order = memcmp(packer->state, other->data, MIN(packer->size, other->len));
    for (size_t i = packer->size; order == 0 && i < other->len; i++)
        order = -other->data[i];
    return order < 0;
}

/* Within a level, the order of the states' bytes breaks the tie. */
static void note_finding(Sweep *sweep, const Packer *packer, StateId id, Finding finding)
{
    SweepStatus *status = &sweep->status;
    pthread_mutex_lock(&sweep->lock);
    if (finding > status->finding ||
        (finding == status->finding && sweep->found_depth == status->depth &&
         sorts_before(packer, sweep->found_state))) {
        status->finding = finding;
        status->found = id;
        sweep->found_depth = status->depth;
        g_byte_array_append(g_byte_array_set_size(sweep->found_state, 0), packer->state,
                            packer->size);
    }
    pthread_mutex_unlock(&sweep->lock);
}

static bool flush(Hand *hand)
{
    Scout *scout = hand->scout;
    bool fits = adder_add(&hand->adder, &scout->batch, hand->fresh);
    for (unsigned i = 0, first = 0; fits && i < hand->source_count; i++) {
        const Source *source = &hand->sources[i];
        fits = graph_add(&hand->writer, source->id, source->labels, scout, first, source->end);
        first = source->end;
    }
    scout->batch.count = hand->source_count = 0;
    return fits;
}

static bool expand_run(Hand *hand, Run run)
{
    Sweep *sweep = hand->sweep;
    Scout *scout = hand->scout;
    bool cycles = scout->space->cycles;
    unsigned words;
    const uint32_t *key = state_set_key(&sweep->set, run.first, &words);
    for (StateId id = run.first; id < run.first + run.count; id++, key += words) {
        unsigned before = scout->batch.count;
        Labels labels = scout_expand(scout, key, words);
        if (G_UNLIKELY(labels.finding))
            note_finding(sweep, &scout->packer, id, labels.finding);
        if (cycles && scout->batch.count > before)
            hand->sources[hand->source_count++] = (Source){id, scout->batch.count, labels};
        if (scout->batch.count >= BATCH_KEYS && !flush(hand))
            return false;
    }
    return true;
}

static bool expand_piece(Hand *hand, uint32_t first, uint32_t end)
{
    Sweep *sweep = hand->sweep;
    bool fits = true;
    scout_update(hand->scout);
    adder_begin(&hand->adder);
    hand->scout->set = &sweep->set;
    for (uint32_t index = first; fits && index < end; index++) {
        unsigned words;
        if (index + 1 < end)
            __builtin_prefetch(state_set_key(&sweep->set, run_at(sweep, index + 1)->first, &words));
        fits = expand_run(hand, *run_at(sweep, index));
    }
    fits = fits && flush(hand);
    hand->scout->set = NULL;
    adder_end(&hand->adder);
    return fits;
}

/* From here to `serve`, the lock is held on entry and on return. */
static void take_piece(Sweep *sweep, Hand *hand)
{
    uint64_t share = sweep->unclaimed < SHARED_LEVEL * sweep->grain && !sweep->busy
                         ? sweep->unclaimed
                         : CLAMP(sweep->unclaimed / 2 / sweep->joined, sweep->grain, LARGEST_PIECE);
    uint32_t first = sweep->next_run;
    for (uint64_t taken = 0; taken < share && sweep->next_run < sweep->level_end;) {
        uint16_t count = run_at(sweep, sweep->next_run++)->count;
        taken += count;
        sweep->unclaimed -= count;
    }
    uint32_t end = sweep->next_run;
    sweep->busy++;
    pthread_mutex_unlock(&sweep->lock);
    bool fits = expand_piece(hand, first, end);
    pthread_mutex_lock(&sweep->lock);
    sweep->busy--;
    if (!enqueue(sweep, hand->fresh, first, end - first) || !fits)
        end_leg(sweep, SWEEP_FULL);
    else if (sweep->pulse->stop)
        end_leg(sweep, SWEEP_STOPPED);
    atomic_store_explicit(&sweep->pulse->states, sweep->status.states, memory_order_relaxed);
    atomic_store_explicit(&sweep->pulse->bytes, sweep->allowance->used, memory_order_relaxed);
}

static void turn_level(Sweep *sweep)
{
    SweepStatus *status = &sweep->status;
    if (status->finding >= FINDING_VIOLATION || !sweep->next_width) {
        end_leg(sweep, status->finding >= FINDING_VIOLATION ? SWEEP_FOUND : SWEEP_COMPLETE);
        return;
    }
    sweep->level_end = sweep->run_count;
    sweep->unclaimed = sweep->next_width;
    sweep->next_width = 0;
    atomic_store_explicit(&sweep->pulse->depth, ++status->depth, memory_order_relaxed);
    if (status->states >= sweep->leg->states || status->depth >= sweep->leg->depth) {
        end_leg(sweep, SWEEP_UNFINISHED);
    } else if (sweep->unclaimed >= SHARED_LEVEL * sweep->grain) {
        sweep->news++;
        if (sweep->sleepers)
            pthread_cond_broadcast(&sweep->idle);
    }
}

/* The next level is usually closer than a sleep and a wake-up would take. */
static void await_news(Sweep *sweep)
{
    unsigned news = sweep->news;
    pthread_mutex_unlock(&sweep->lock);
    for (gint64 end = g_get_monotonic_time() + SPIN_US;
         sweep->news == news && g_get_monotonic_time() < end;)
        continue;
    pthread_mutex_lock(&sweep->lock);
    sweep->sleepers++;
    while (sweep->news == news)
        pthread_cond_wait(&sweep->idle, &sweep->lock);
    sweep->sleepers--;
}

static bool recruit(Sweep *sweep, int rank)
{
    pthread_mutex_unlock(&sweep->lock);
    Scout *scout = scout_new(sweep->space, sweep->dictionary);
    sweep->hands[rank] = scout ? hand_new(sweep, scout) : NULL;
    pthread_mutex_lock(&sweep->lock);
    return scout;
}

static void serve(Sweep *sweep, int rank)
{
    while (!sweep->leg_over) {
        if (sweep->next_run == sweep->level_end && !sweep->busy)
            turn_level(sweep);
        else if (!sweep->hands[rank] || (rank > 0 && rank >= sweep->pulse->cores))
            break;
        else if (sweep->next_run < sweep->level_end)
            take_piece(sweep, sweep->hands[rank]);
        else
            await_news(sweep);
    }
}

static void run_errand(Sweep *sweep)
{
    const SweepLeg *leg = sweep->leg;
    while (leg->errand && !sweep->over && !sweep->pulse->stop &&
           leg->errand(leg->data, sweep->hands[0]->scout))
        continue;
}

/* Nobody tells of a new grant of cores, so a thread without one looks again now and then. */
static void sit_out(Sweep *sweep)
{
    gint64 end = g_get_real_time() + BENCH_US;
    struct timespec until = {end / G_USEC_PER_SEC, end % G_USEC_PER_SEC * 1000};
    pthread_cond_timedwait(&sweep->benched, &sweep->lock, &until);
}

static void join_leg(void *data)
{
    Sweep *sweep = data;
    pthread_mutex_lock(&sweep->lock);
    int rank = sweep->joined++;
    if (rank == 0) {
        pthread_mutex_unlock(&sweep->lock);
        run_errand(sweep);
        pthread_mutex_lock(&sweep->lock);
    }
    while (!sweep->leg_over) {
        if (rank > 0 && rank >= sweep->pulse->cores)
            sit_out(sweep);
        else if (!sweep->hands[rank] && !recruit(sweep, rank))
            break;
        serve(sweep, rank);
        /* A thread that loses its core may be the only one awake. */
        sweep->news++;
        pthread_cond_broadcast(&sweep->idle);
    }
    pthread_mutex_unlock(&sweep->lock);
}

void sweep_run(Sweep *sweep, const SweepLeg *leg)
{
    sweep->leg = leg;
    sweep->leg_over = sweep->status.end != SWEEP_UNFINISHED;
    sweep->joined = 0;
    if (!sweep->leg_over)
        team_run(leg->states > SHARED_LEG * sweep->grain ? sweep->threads : 1, join_leg, sweep);
}

/* The state of the run's piece that has `child` among its successors. */
static StateId find_parent(Sweep *sweep, const Run *run, StateId child)
{
    Scout *scout = sweep->hands[0]->scout;
    unsigned child_words, words;
    const uint32_t *child_key = state_set_key(&sweep->set, child, &child_words);
    for (const Run *piece = run_at(sweep, run->parent);; piece++) {
        g_assert(piece < run_at(sweep, run->parent + run->parent_count));
        for (StateId id = piece->first; id < piece->first + piece->count; id++) {
            const uint32_t *key = state_set_key(&sweep->set, id, &words);
            scout->batch.count = 0;
            scout_expand(scout, key, words);
            for (unsigned i = 0; i < scout->batch.count; i++)
                if (keys_equal(scout_key(scout, i), scout->batch.words, child_key, child_words))
                    return id;
        }
    }
}

static void add_stop(const Sweep *sweep, Path *path, StateId state, uint64_t movers)
{
    unsigned words;
    const uint32_t *key = state_set_key(&sweep->set, state, &words);
    path_add(path, key, words, movers);
}

Path *sweep_path_to(Sweep *sweep, StateId state)
{
    Path *path = path_new();
    scout_update(sweep->hands[0]->scout);
    for (const Run *run = run_at(sweep, sweep->run_count - 1);;) {
        while (state - run->first >= run->count)
            run--;
        add_stop(sweep, path, state, PATH_ANY_MOVERS);
        if (!run->parent_count)
            break;
        state = find_parent(sweep, run, state);
        run = run_at(sweep, run->parent + run->parent_count - 1);
    }
    sweep->hands[0]->scout->batch.count = 0;
    path_reverse(path);
    return path;
}

Path *sweep_find_cycle(Sweep *sweep)
{
    g_autoptr(GArray) cycle = g_array_new(false, false, sizeof(CycleStep));
    if (sweep->status.end != SWEEP_UNFINISHED)
        state_set_drop_table(&sweep->set);
    if (!components_find_cycle(&sweep->graph, state_set_id_bound(&sweep->set), cycle))
        sweep->status.end = SWEEP_FULL;
    if (!cycle->len)
        return NULL;
    Path *path = sweep_path_to(sweep, g_array_index(cycle, CycleStep, cycle->len - 1).state);
    path->cycle = path->stops->len - 1;
    for (guint i = 0; i < cycle->len; i++) {
        CycleStep step = g_array_index(cycle, CycleStep, i);
        add_stop(sweep, path, step.state, sweep->space->fair ? step.movers : PATH_ANY_MOVERS);
    }
    return path;
}
