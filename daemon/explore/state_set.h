/* The exact set of the states seen, which gives each a number. Many threads add to it at once.
 *
 * Keys lie in chunks, in the order of their numbers; each thread fills a chunk of its own. A table
 * with open addressing holds the numbers, and in the bits that those leave, a part of each hash.
 * When it is too full, it is thrown away and a larger one is filled from the chunks. */
#pragma once

#include "explore/packing.h"
#include "explore/pulse.h"
#include "explore/region.h"

#include <pthread.h>

typedef uint32_t StateId;

#define CHUNK_STATES 4096
#define GROUP_SLOTS 8 /* a search starts with so many, and looks at them all at once */

typedef struct {
    uint32_t *keys;
    uint32_t words; /* in each key */
} Chunk;

typedef struct {
    _Atomic uint32_t *slots; /* 0, or a part of the hash and the state's number plus 1 */
    uint64_t slot_count;
    uint32_t id_mask;
    const Chunk *chunks;

    const Pulse *pulse;
    Region table, keys, directory;
    pthread_rwlock_t growth; /* read while adding */
    pthread_mutex_t lock;    /* guards the rest */
    GArray *counts;          /* of guint: the states in each chunk */
    size_t key_bytes;
    uint64_t most_ids; /* that the table takes */
    bool full;
} StateSet;

/* One thread's access. */
typedef struct {
    StateSet *set;
    StateId next, end; /* the numbers left in its chunk */
    uint32_t *free;
    unsigned words;
} Adder;

/* Each of `count` keys has `room` words, of which `words` matter. */
typedef struct {
    uint32_t *keys;
    uint64_t *hashes;
    StateId *ids; /* the result */
    unsigned count, words, room;
} KeyBatch;

typedef struct {
    StateId first;
    uint32_t count;
} IdRun;

/* False, here and below, if memory has run out. */
bool state_set_init(StateSet *set, Allowance *allowance, const Pulse *pulse);
/* Nothing can be added afterwards. */
void state_set_drop_table(StateSet *set);
void state_set_clear(StateSet *set);
/* One more than any state's number. */
StateId state_set_id_bound(StateSet *set);

/* Adding and prefetching happen between these two. The table cannot grow meanwhile, unless for
 * this thread's sake. */
void adder_begin(Adder *adder);
void adder_end(Adder *adder);
/* Appends the states that were new to `fresh`, as IdRun within a chunk. */
bool adder_add(Adder *adder, KeyBatch *batch, GArray *fresh);

static inline uint64_t state_set_home(const StateSet *set, uint64_t hash)
{
    return ((hash >> 32) * set->slot_count >> 32) / GROUP_SLOTS * GROUP_SLOTS;
}

static inline void state_set_prefetch(const StateSet *set, uint64_t hash)
{
    __builtin_prefetch(&set->slots[state_set_home(set, hash)]);
}

static inline const uint32_t *state_set_key(const StateSet *set, StateId id, unsigned *words)
{
    const Chunk *chunk = &set->chunks[id / CHUNK_STATES];
    *words = chunk->words;
    return chunk->keys + (size_t)(id % CHUNK_STATES) * chunk->words;
}
