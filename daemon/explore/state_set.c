#include "explore/state_set.h"

#include "explore/team.h"

#define FIRST_SLOTS (1 << 16)
#define CHEAP_SLOTS (1 << 23) /* up to here a table grows fourfold */
#define MOST_SLOTS UINT32_MAX
#define USUAL_LOAD 0.7
#define TIGHT_LOAD 0.88 /* when memory allows no larger table */
#define REFILL_AHEAD 32

typedef struct {
    StateSet *set;
    atomic_uint next_chunk;
} Refill;

static bool make_table(StateSet *set, uint64_t slots, double load)
{
    slots -= slots % GROUP_SLOTS;
    region_release(&set->table);
    if (!region_cover(&set->table, slots * sizeof *set->slots))
        return false;
    set->slots = set->table.base;
    set->slot_count = slots;
    set->id_mask = (UINT64_C(1) << g_bit_storage(slots - 1)) - 1;
    set->most_ids = (uint64_t)(slots * load);
    return true;
}

bool state_set_init(StateSet *set, Allowance *allowance, const Pulse *pulse)
{
    *set = (StateSet){.pulse = pulse,
                      .table = REGION(allowance),
                      .keys = REGION(allowance),
                      .directory = REGION(allowance),
                      .growth = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                      .counts = g_array_new(false, true, sizeof(guint))};
    pthread_mutex_init(&set->lock, NULL);
    bool made = make_table(set, FIRST_SLOTS, USUAL_LOAD) && region_cover(&set->directory, 1);
    set->chunks = set->directory.base;
    return made;
}

void state_set_drop_table(StateSet *set)
{
    region_release(&set->table);
    set->full = true;
}

void state_set_clear(StateSet *set)
{
    region_release(&set->table);
    region_release(&set->keys);
    region_release(&set->directory);
    g_array_unref(set->counts);
    pthread_mutex_destroy(&set->lock);
    pthread_rwlock_destroy(&set->growth);
}

StateId state_set_id_bound(StateSet *set)
{
    pthread_mutex_lock(&set->lock);
    StateId bound = set->counts->len * CHUNK_STATES;
    pthread_mutex_unlock(&set->lock);
    return bound;
}

static inline uint64_t next_slot(const StateSet *set, uint64_t slot)
{
    return slot + 1 < set->slot_count ? slot + 1 : 0;
}

static inline uint32_t tag_of(const StateSet *set, uint64_t hash)
{
    return (uint32_t)hash & ~set->id_mask;
}

/* A slot never changes once it is taken, so a search may skip those with other tags. Doing that
 * without a branch saves more time than the slots would take. */
static inline uint64_t first_candidate(const StateSet *set, uint64_t hash)
{
    uint64_t home = state_set_home(set, hash);
#ifdef __SSE2__
    const _Atomic uint64_t *pairs = (const _Atomic uint64_t *)&set->slots[home];
    __m128i tag = _mm_set1_epi32((int)tag_of(set, hash)), ids = _mm_set1_epi32((int)set->id_mask);
    __m128i hits[2];
    for (int half = 0; half < 2; half++) {
        __m128i entries = _mm_set_epi64x(
            (int64_t)atomic_load_explicit(&pairs[2 * half + 1], memory_order_relaxed),
            (int64_t)atomic_load_explicit(&pairs[2 * half], memory_order_relaxed));
        hits[half] = _mm_or_si128(_mm_cmpeq_epi32(_mm_andnot_si128(ids, entries), tag),
                                  _mm_cmpeq_epi32(entries, _mm_setzero_si128()));
    }
    unsigned mask = _mm_movemask_epi8(_mm_packs_epi32(hits[0], hits[1]));
    home += __builtin_ctz(mask | 1U << 2 * (GROUP_SLOTS - 1)) / 2;
#endif
    return home;
}

static void place(StateSet *set, uint64_t hash, StateId id)
{
    for (uint64_t slot = first_candidate(set, hash);; slot = next_slot(set, slot)) {
        uint32_t entry = atomic_load_explicit(&set->slots[slot], memory_order_relaxed);
        if (!entry &&
            atomic_compare_exchange_strong(&set->slots[slot], &entry, tag_of(set, hash) | (id + 1)))
            return;
    }
}

static void refill_chunk(StateSet *set, unsigned index)
{
    const Chunk *chunk = &set->chunks[index];
    unsigned count = g_array_index(set->counts, guint, index);
    unsigned room = MAX((chunk->words + 1) / 2 * 2, KEY_HEAD_WORDS);
    g_autofree uint32_t *key = g_new0(uint32_t, room);
    uint64_t hashes[CHUNK_STATES];
    for (unsigned i = 0; i < count; i++) {
        for (unsigned word = 0; word < chunk->words; word++)
            key[word] = chunk->keys[(size_t)i * chunk->words + word];
        hashes[i] = key_hash(key, room);
    }
    for (unsigned i = 0; i < count + REFILL_AHEAD; i++) {
        if (i < count)
            state_set_prefetch(set, hashes[i]);
        if (i >= REFILL_AHEAD)
            place(set, hashes[i - REFILL_AHEAD], index * CHUNK_STATES + i - REFILL_AHEAD);
    }
}

static void refill_share(void *data)
{
    Refill *refill = data;
    for (unsigned index; (index = refill->next_chunk++) < refill->set->counts->len;)
        refill_chunk(refill->set, index);
}

/* The largest table worth having: one that is tightly full when memory runs out. */
static uint64_t affordable_slots(const StateSet *set)
{
    const Allowance *allowance = set->table.allowance;
    double per_state = (double)(allowance->used - set->table.size) / (double)set->most_ids;
    double slots = (double)allowance->limit / (sizeof *set->slots + TIGHT_LOAD * per_state);
    double free = (double)(allowance->limit - allowance->used + set->table.size);
    return (uint64_t)MIN(MIN(slots, 0.9 * free / sizeof *set->slots), MOST_SLOTS);
}

/* No other thread is adding. */
static bool grow(StateSet *set)
{
    uint64_t wanted = set->slot_count * (set->slot_count < CHEAP_SLOTS ? 4 : 2);
    uint64_t tight = (uint64_t)(set->slot_count * TIGHT_LOAD), affordable = affordable_slots(set);
    if (affordable < set->slot_count + set->slot_count / 8) {
        bool has_slack = set->most_ids < tight;
        set->most_ids = tight;
        return has_slack;
    }
    if (!make_table(set, MIN(wanted, affordable), USUAL_LOAD))
        return false;
    Refill refill = {set, 0};
    team_run(set->slot_count > 4 * FIRST_SLOTS ? set->pulse->cores : 1, refill_share, &refill);
    return true;
}

static bool has_room(const StateSet *set)
{
    return (uint64_t)(set->counts->len + 1) * CHUNK_STATES <= set->most_ids;
}

static void note_count(const Adder *adder)
{
    if (adder->end)
        g_array_index(adder->set->counts, guint, adder->end / CHUNK_STATES - 1) =
            CHUNK_STATES - (adder->end - adder->next);
}

void adder_begin(Adder *adder)
{
    pthread_rwlock_rdlock(&adder->set->growth);
}

void adder_end(Adder *adder)
{
    pthread_mutex_lock(&adder->set->lock);
    note_count(adder);
    pthread_mutex_unlock(&adder->set->lock);
    pthread_rwlock_unlock(&adder->set->growth);
}

/* Called, and returns, with the set's lock held. */
static void await_room(Adder *adder)
{
    StateSet *set = adder->set;
    while (!set->full && !has_room(set)) {
        pthread_mutex_unlock(&set->lock);
        pthread_rwlock_unlock(&set->growth);
        pthread_rwlock_wrlock(&set->growth);
        if (!set->full && !has_room(set) && !grow(set))
            set->full = true;
        pthread_rwlock_unlock(&set->growth);
        pthread_rwlock_rdlock(&set->growth);
        pthread_mutex_lock(&set->lock);
    }
}

static bool open_chunk(Adder *adder, unsigned words)
{
    StateSet *set = adder->set;
    size_t size = (size_t)CHUNK_STATES * words * sizeof *adder->free;
    pthread_mutex_lock(&set->lock);
    note_count(adder);
    await_room(adder);
    guint index = set->counts->len;
    bool opened = !set->full && region_cover(&set->keys, set->key_bytes + size) &&
                  region_cover(&set->directory, (index + 1) * sizeof(Chunk));
    if (opened) {
        uint32_t *keys = (uint32_t *)((char *)set->keys.base + set->key_bytes);
        ((Chunk *)set->directory.base)[index] = (Chunk){keys, words};
        *adder = (Adder){set, index * CHUNK_STATES, (index + 1) * CHUNK_STATES, keys, words};
        set->key_bytes += size;
        g_array_set_size(set->counts, index + 1);
    }
    pthread_mutex_unlock(&set->lock);
    return opened;
}

/* Most keys are there already, and comparing them would miss the cache once more. Leaves in `ids`
 * the slot where each search is to start. */
static void prefetch_rivals(const StateSet *shared, KeyBatch *batch, unsigned first)
{
    const StateSet set = {.slots = shared->slots,
                          .slot_count = shared->slot_count,
                          .id_mask = shared->id_mask,
                          .chunks = shared->chunks};
    for (unsigned i = first, count = batch->count; i < count; i++) {
        uint64_t slot = batch->ids[i] = first_candidate(&set, batch->hashes[i]);
        uint32_t entry = atomic_load_explicit(&set.slots[slot], memory_order_acquire) & set.id_mask;
        unsigned words;
        __builtin_prefetch(state_set_key(&set, entry - (entry != 0), &words));
    }
}

/* The adder's chunk has room. */
static inline StateId find_or_add(Adder *adder, const uint32_t *key, uint64_t hash, uint64_t slot)
{
    const StateSet *set = adder->set;
    uint32_t tag = tag_of(set, hash);
    for (;; slot = next_slot(set, slot)) {
        uint32_t entry = atomic_load_explicit(&set->slots[slot], memory_order_acquire);
        if (!entry) {
            for (unsigned i = 0; i < adder->words; i++)
                adder->free[i] = key[i];
            if (atomic_compare_exchange_strong(&set->slots[slot], &entry,
                                               tag | (adder->next + 1))) {
                adder->free += adder->words;
                return adder->next++;
            }
        }
        if ((entry & ~set->id_mask) != tag)
            continue;
        unsigned words;
        StateId id = (entry & set->id_mask) - 1;
        const uint32_t *rival = state_set_key(set, id, &words);
        if (keys_equal(key, adder->words, rival, words))
            return id;
    }
}

static void note_fresh(GArray *fresh, StateId first, StateId end)
{
    IdRun *last = fresh->len ? &g_array_index(fresh, IdRun, fresh->len - 1) : NULL;
    if (last && last->first + last->count == first && first % CHUNK_STATES)
        last->count += end - first;
    else if (end > first)
        g_array_append_val(fresh, ((IdRun){first, end - first}));
}

bool adder_add(Adder *adder, KeyBatch *batch, GArray *fresh)
{
    for (unsigned i = 0; i < batch->count;) {
        if ((adder->next == adder->end || adder->words != batch->words) &&
            !open_chunk(adder, batch->words))
            return false;
        prefetch_rivals(adder->set, batch, i);
        Adder own = *adder;
        for (; i < batch->count && own.next < own.end; i++)
            batch->ids[i] = find_or_add(&own, batch->keys + (size_t)i * batch->room,
                                        batch->hashes[i], batch->ids[i]);
        note_fresh(fresh, adder->next, own.next);
        *adder = own;
    }
    return true;
}
