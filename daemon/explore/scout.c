#include "explore/scout.h"

#define FIRST_CAPACITY 256

/* Makes room for one more key, of the packer's present length. */
static G_GNUC_NO_INLINE void refit(Scout *scout)
{
    KeyBatch *batch = &scout->batch;
    unsigned room = scout->packer.room;
    batch->words = scout->packer.words;
    if (batch->room == room && batch->count < scout->capacity)
        return;
    scout->capacity = MAX(MAX(scout->capacity, FIRST_CAPACITY), 2 * batch->count);
    uint32_t *keys = g_new0(uint32_t, (size_t)scout->capacity * room);
    for (size_t i = 0; i < batch->count; i++)
        memcpy(keys + i * room, scout_key(scout, i), batch->room * sizeof *keys);
    g_free(batch->keys);
    batch->keys = keys;
    batch->room = room;
    batch->hashes = g_renew(uint64_t, batch->hashes, scout->capacity);
    batch->ids = g_renew(StateId, batch->ids, scout->capacity);
    scout->steps = g_renew(StepLabel, scout->steps, scout->capacity);
}

Scout *scout_new(Space *space, Dictionary *dictionary)
{
    Walker *walker = space->open(space);
    if (!walker)
        return NULL;
    Scout *scout = g_new(Scout, 1);
    *scout = (Scout){.space = space, .walker = walker};
    packer_init(&scout->packer, dictionary);
    scout_update(scout);
    return scout;
}

void scout_free(Scout *scout)
{
    scout->space->close(scout->walker);
    packer_clear(&scout->packer);
    g_free(scout->batch.keys);
    g_free(scout->batch.hashes);
    g_free(scout->batch.ids);
    g_free(scout->steps);
    g_free(scout);
}

void scout_update(Scout *scout)
{
    packer_update(&scout->packer);
    refit(scout);
}

static inline void append(Scout *scout, const Successor *successor, const uint32_t *key)
{
    KeyBatch *batch = &scout->batch;
    unsigned index = batch->count++;
    uint64_t hash = batch->hashes[index] = key_hash(key, batch->room);
    scout->steps[index] = (StepLabel){successor->movers, successor->cyclic};
    if (scout->set)
        state_set_prefetch(scout->set, hash);
}

static G_GNUC_NO_INLINE void gather_any(Scout *scout, const Successor *successor)
{
    if (scout->batch.count == scout->capacity)
        refit(scout);
    while (!packer_pack_any(&scout->packer, successor,
                            (uint32_t *)scout_key(scout, scout->batch.count))) {
        packer_learn(&scout->packer, successor);
        refit(scout);
    }
    append(scout, successor, scout_key(scout, scout->batch.count));
}

static void gather(void *data, const Successor *successor)
{
    Scout *scout = data;
    uint32_t *key = (uint32_t *)scout_key(scout, scout->batch.count);
    if (G_LIKELY(scout->batch.count < scout->capacity && scout->packer.room == KEY_HEAD_WORDS &&
                 packer_pack_head(&scout->packer, successor, key)))
        append(scout, successor, key);
    else
        gather_any(scout, successor);
}

Labels scout_expand(Scout *scout, const uint32_t *key, unsigned words)
{
    Packer *packer = &scout->packer;
    packer_unpack(packer, key, words);
    return scout->space->expand(scout->walker, packer->state, packer->size, gather, scout);
}
