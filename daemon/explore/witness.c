#include "explore/witness.h"

typedef struct {
    Scout *scout;
    const uint8_t *state; /* to be reached */
    size_t size;
    uint64_t movers;
    bool written;
} Wanted;

static bool is_wanted(const Wanted *wanted, const Successor *successor)
{
    return (wanted->movers == PATH_ANY_MOVERS || wanted->movers == successor->movers) &&
           memcmp(wanted->state, successor->state, successor->size) == 0;
}

static void write_if_wanted(void *data, const Successor *successor)
{
    Wanted *wanted = data;
    if (wanted->written || !is_wanted(wanted, successor))
        return;
    wanted->scout->space->write_step(wanted->scout->walker);
    wanted->written = true;
}

static void unpack_stop(Packer *packer, const Path *path, guint stop)
{
    unsigned words;
    const uint32_t *key = path_key(path, stop, &words);
    packer_unpack(packer, key, words);
}

void witness_write(const Path *path, Scout *scout)
{
    Space *space = scout->space;
    Packer *packer = &scout->packer;
    scout_update(scout);
    g_autofree uint8_t *before = g_malloc0(space->largest_size);
    space->rehearse(scout->walker);
    unpack_stop(packer, path, 0);
    for (guint stop = 1; stop < path->stops->len; stop++) {
        if (stop - 1 == path->cycle)
            space->write_cycle(scout->walker);
        memcpy(before, packer->state, packer->size);
        unpack_stop(packer, path, stop);
        Wanted wanted = {scout, packer->state, packer->size,
                         g_array_index(path->stops, Stop, stop).movers, false};
        space->expand(scout->walker, before, packer->size, write_if_wanted, &wanted);
        g_assert(wanted.written);
    }
    if (path->cycle == PATH_NO_CYCLE)
        space->write_finding(scout->walker, packer->state, packer->size);
}

/* Stops by their keys, with open addressing: each slot is 0, or a stop plus 1. */
typedef struct {
    const Path *path;
    guint *slots;
    size_t mask;
} StopIndex;

static guint *slot_for(const StopIndex *index, const uint32_t *key, unsigned words, uint64_t hash)
{
    for (guint *slot;; hash++) {
        slot = &index->slots[hash & index->mask];
        unsigned stop_words = 0;
        const uint32_t *stop_key = *slot ? path_key(index->path, *slot - 1, &stop_words) : NULL;
        if (!stop_key || keys_equal(key, words, stop_key, stop_words))
            return slot;
    }
}

static void index_stops(StopIndex *index, guint last, unsigned room)
{
    g_autofree uint32_t *padded = g_new(uint32_t, room);
    for (guint stop = 0; stop <= last; stop++) {
        unsigned words;
        const uint32_t *key = path_key(index->path, stop, &words);
        for (unsigned i = 0; i < room; i++)
            padded[i] = i < words ? key[i] : 0;
        *slot_for(index, key, words, key_hash(padded, room)) = stop + 1;
    }
}

void witness_tighten(Path *path, Scout *scout)
{
    guint last = MIN(path->cycle, path->stops->len - 1);
    size_t mask = ((size_t)2 << g_bit_storage(last)) - 1;
    g_autofree guint *slots = g_new0(guint, mask + 1);
    StopIndex index = {path, slots, mask};
    scout_update(scout);
    index_stops(&index, last, scout->packer.room);

    GArray *stops = g_array_new(false, false, sizeof(Stop));
    g_array_append_vals(stops, path->stops->data, 1);
    for (guint stop = 0; stop < last;) {
        unsigned words;
        const uint32_t *key = path_key(path, stop++, &words);
        scout_expand(scout, key, words);
        for (unsigned i = 0; i < scout->batch.count; i++) {
            guint found =
                *slot_for(&index, scout_key(scout, i), scout->batch.words, scout->batch.hashes[i]);
            stop = MAX(stop + 1, found) - 1;
        }
        scout->batch.count = 0;
        Stop next = g_array_index(path->stops, Stop, stop);
        next.movers = PATH_ANY_MOVERS;
        g_array_append_val(stops, next);
    }
    if (path->cycle != PATH_NO_CYCLE)
        path->cycle = stops->len - 1;
    g_array_append_vals(stops, (Stop *)path->stops->data + last + 1, path->stops->len - last - 1);
    g_array_unref(path->stops);
    path->stops = stops;
}
