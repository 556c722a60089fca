/* The stack holds one key for each level. Going back up, a state is expanded again, which costs
 * less than keeping the successors of millions of levels.
 *
 * A cycle shows as a step to a state on the stack. To judge it at once, the stack is cut into laps,
 * each of which owes nothing: a cycle that holds a whole lap is a violation. Short cycles are
 * judged step by step as well. */
#include "explore/dive.h"

#define SHORT_CYCLE 64
#define USUAL_SUCCESSORS 8
#define MANY_SUCCESSORS 512
#define BUCKETS (1 << 19)
#define NO_LAP UINT32_MAX
#define SHALLOWEST_ROUND 256U

typedef struct {
    uint32_t key;  /* where it starts in `keys`; it ends where the next one starts */
    uint32_t next; /* how many successors have been tried */
} Frame;

/* For each frame, if cycles are looked for. */
typedef struct {
    uint64_t movers, owed;   /* of the step that led here */
    uint64_t lap_owed;       /* by the steps of the unfinished lap */
    uint32_t lap, whole_lap; /* the frames where that lap and the last whole one start */
    uint32_t bucket, below;  /* in the index of the stack: its list, and the next frame there + 1 */
} Turn;

struct Dive {
    Region seen, frames, keys, turns, buckets;
    size_t seen_words, stack_bytes;
    uint32_t depth, most_depth, greatest_depth, key_words;
    uint64_t marked, effort;
    unsigned round, round_step;
    bool started;
};

Dive *dive_new(Allowance *allowance, size_t memory, unsigned first_round, unsigned round_step)
{
    Dive *dive = g_new(Dive, 1);
    size_t stack_bytes = MIN(memory / 4 * 3, (size_t)256 << 20);
    *dive =
        (Dive){REGION(allowance),          REGION(allowance),
               REGION(allowance),          REGION(allowance),
               REGION(allowance),          .seen_words = (memory - stack_bytes) / sizeof(uint64_t),
               .stack_bytes = stack_bytes, .round = first_round,
               .round_step = round_step};
    if (region_cover(&dive->seen, dive->seen_words * sizeof(uint64_t)))
        return dive;
    dive_free(dive);
    return NULL;
}

void dive_free(Dive *dive)
{
    if (!dive)
        return;
    region_release(&dive->seen);
    region_release(&dive->frames);
    region_release(&dive->keys);
    region_release(&dive->turns);
    region_release(&dive->buckets);
    g_free(dive);
}

uint64_t dive_effort(const Dive *dive)
{
    return dive->effort;
}

uint64_t dive_depth(const Dive *dive)
{
    return dive->greatest_depth;
}

static Frame *frame_at(const Dive *dive, uint32_t depth)
{
    return (Frame *)dive->frames.base + depth;
}

static Turn *turn_at(const Dive *dive, uint32_t depth)
{
    return (Turn *)dive->turns.base + depth;
}

static const uint32_t *key_at(const Dive *dive, uint32_t depth, unsigned *words)
{
    uint32_t start = frame_at(dive, depth)->key;
    *words = (depth + 1 < dive->depth ? frame_at(dive, depth + 1)->key : dive->key_words) - start;
    return (uint32_t *)dive->keys.base + start;
}

static uint64_t *seen_word(const Dive *dive, uint64_t hash)
{
    return (uint64_t *)dive->seen.base + (size_t)((__uint128_t)hash * dive->seen_words >> 64);
}

static bool mark_if_new(Dive *dive, uint64_t hash)
{
    uint64_t *word = seen_word(dive, hash);
    uint64_t bits =
        UINT64_C(1) << hash % 64 | UINT64_C(1) << hash / 64 % 64 | UINT64_C(1) << hash / 4096 % 64;
    if ((*word & bits) == bits)
        return false;
    *word |= bits;
    dive->marked++;
    return true;
}

static Turn turn_after(const Dive *dive, uint64_t movers, uint64_t owed)
{
    if (!dive->depth)
        return (Turn){.lap_owed = OWED_ALL, .whole_lap = NO_LAP};
    const Turn *last = turn_at(dive, dive->depth - 1);
    uint64_t lap_owed = last->lap_owed & owed;
    return lap_owed ? (Turn){movers, owed, lap_owed, last->lap, last->whole_lap, 0, 0}
                    : (Turn){movers, owed, OWED_ALL, dive->depth, last->lap, 0, 0};
}

/* `turn` is NULL unless cycles are looked for. Does nothing if the stack is full. */
static bool push(Dive *dive, const uint32_t *key, unsigned words, uint64_t hash, const Turn *turn)
{
    size_t count = (size_t)dive->depth + 1, key_bytes = (dive->key_words + words) * sizeof *key;
    if (dive->depth >= dive->most_depth ||
        count * (sizeof(Frame) + (turn ? sizeof(Turn) : 0)) + key_bytes > dive->stack_bytes ||
        !region_cover(&dive->frames, count * sizeof(Frame)) ||
        !region_cover(&dive->keys, key_bytes) ||
        (turn && !(region_cover(&dive->turns, count * sizeof(Turn)) &&
                   region_cover(&dive->buckets, BUCKETS * sizeof(uint32_t)))))
        return false;
    *frame_at(dive, dive->depth) = (Frame){dive->key_words, 0};
    memcpy((uint32_t *)dive->keys.base + dive->key_words, key, words * sizeof *key);
    dive->key_words += words;
    if (turn) {
        uint32_t *bucket = (uint32_t *)dive->buckets.base + hash % BUCKETS;
        Turn *top = turn_at(dive, dive->depth);
        *top = *turn;
        top->bucket = hash % BUCKETS;
        top->below = *bucket;
        *bucket = count;
    }
    dive->depth++;
    dive->greatest_depth = MAX(dive->greatest_depth, dive->depth);
    return true;
}

static void pop(Dive *dive, bool cycles)
{
    dive->key_words = frame_at(dive, --dive->depth)->key;
    const Turn *top = cycles ? turn_at(dive, dive->depth) : NULL;
    if (top)
        ((uint32_t *)dive->buckets.base)[top->bucket] = top->below;
}

static bool start_round(Dive *dive, bool cycles)
{
    while (dive->depth)
        pop(dive, cycles);
    if (dive->started) {
        dive->round += dive->round_step;
        memset(dive->seen.base, 0, dive->seen_words * sizeof(uint64_t));
        dive->effort += dive->seen_words / 256;
    }
    dive->started = true;
    dive->marked = 0;
    dive->most_depth = dive->round % 3 == 2 ? SHALLOWEST_ROUND << dive->round / 3 % 8 : UINT32_MAX;
    const uint32_t initial[KEY_HEAD_WORDS] = {0};
    uint64_t hash = key_hash(initial, KEY_HEAD_WORDS);
    Turn turn = turn_after(dive, 0, 0);
    mark_if_new(dive, hash);
    return push(dive, initial, 1, hash, cycles ? &turn : NULL);
}

static Path *stack_as_path(const Dive *dive, const Space *space)
{
    Path *path = path_new();
    for (uint32_t depth = 0; depth < dive->depth; depth++) {
        unsigned words;
        const uint32_t *key = key_at(dive, depth, &words);
        path_add(path, key, words, space->fair ? turn_at(dive, depth)->movers : PATH_ANY_MOVERS);
    }
    return path;
}

static bool closes_violation(const Dive *dive, uint32_t start, const Turn *closing)
{
    if (closing->whole_lap != NO_LAP && closing->whole_lap >= start)
        return true;
    uint64_t owed = closing->owed;
    for (uint32_t depth = dive->depth - 1;
         owed && depth > start && dive->depth - start <= SHORT_CYCLE; depth--)
        owed &= turn_at(dive, depth)->owed;
    return !owed;
}

static Turn turn_to(const Dive *dive, const Scout *scout, Labels labels, unsigned successor)
{
    uint64_t movers = scout->steps[successor].movers;
    return turn_after(dive, movers,
                      space_owed(scout->space->fair ? labels.able : 0, movers, labels.accepting));
}

static Path *find_cycle(const Dive *dive, const Scout *scout, Labels labels)
{
    const KeyBatch *batch = &scout->batch;
    for (unsigned i = 0; i < batch->count; i++) {
        if (!scout->steps[i].cyclic)
            continue;
        for (uint32_t link = ((uint32_t *)dive->buckets.base)[batch->hashes[i] % BUCKETS]; link;
             link = turn_at(dive, link - 1)->below) {
            unsigned words;
            const uint32_t *key = key_at(dive, link - 1, &words);
            if (!keys_equal(key, words, scout_key(scout, i), batch->words))
                continue;
            Turn closing = turn_to(dive, scout, labels, i);
            if (!closes_violation(dive, link - 1, &closing))
                break;
            Path *path = stack_as_path(dive, scout->space);
            path_add(path, key, words, closing.movers);
            path->cycle = link - 1;
            return path;
        }
    }
    return NULL;
}

static void descend_or_return(Dive *dive, const Scout *scout, Labels labels)
{
    const KeyBatch *batch = &scout->batch;
    bool cycles = scout->space->cycles;
    Frame *frame = frame_at(dive, dive->depth - 1);
    uint64_t shuffle =
        dive->round
            ? key_fold(dive->depth + ((uint64_t)dive->round << 32), 0x9e3779b97f4a7c15) >> 32
            : 0;
    for (unsigned i = 0; i < batch->count; i++)
        __builtin_prefetch(seen_word(dive, batch->hashes[i]));
    while (frame->next < batch->count) {
        unsigned i = (shuffle + frame->next++) % batch->count;
        if (!mark_if_new(dive, batch->hashes[i]))
            continue;
        Turn turn = cycles ? turn_to(dive, scout, labels, i) : (Turn){0};
        if (push(dive, scout_key(scout, i), batch->words, batch->hashes[i], cycles ? &turn : NULL))
            return;
    }
    pop(dive, cycles);
}

/* Very many successors come from a long atomic sequence, such as one that tries every way to set a
 * model up. Each then costs far more than a step, and costs it again on each return. */
static uint64_t extra_effort(uint64_t successors)
{
    return successors / USUAL_SUCCESSORS * (1 + successors / MANY_SUCCESSORS);
}

Path *dive_continue(Dive *dive, Scout *scout, uint64_t effort)
{
    bool cycles = scout->space->cycles;
    Path *path = NULL;
    scout_update(scout);
    for (uint64_t end = dive->effort + effort; dive->effort < end && !path; dive->effort++) {
        /* With a tenth of the bits set three times over, too many states pass for seen. */
        bool spent = !dive->depth || dive->marked > dive->seen_words * 6;
        if (spent && !start_round(dive, cycles))
            continue;
        unsigned words;
        const uint32_t *key = key_at(dive, dive->depth - 1, &words);
        Labels labels = scout_expand(scout, key, words);
        if (labels.finding == FINDING_VIOLATION)
            path = stack_as_path(dive, scout->space);
        else if (cycles && frame_at(dive, dive->depth - 1)->next == 0)
            path = find_cycle(dive, scout, labels);
        if (!path)
            descend_or_return(dive, scout, labels);
        dive->effort += extra_effort(scout->batch.count);
        scout->batch.count = 0;
    }
    return path;
}
