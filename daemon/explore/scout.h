/* One thread's means to go from a key to the keys of its successors. */
#pragma once

#include "explore/state_set.h"

typedef struct {
    uint64_t movers;
    bool cyclic;
} StepLabel;

typedef struct {
    Space *space;
    Walker *walker;
    Packer packer;
    KeyBatch batch;      /* the successors so far; set `count` to 0 to start anew */
    StepLabel *steps;    /* one for each */
    unsigned capacity;   /* of both */
    const StateSet *set; /* if not NULL, each successor's place in it is prefetched */
} Scout;

/* NULL if the space has no more walkers. */
Scout *scout_new(Space *space, Dictionary *dictionary);
void scout_free(Scout *scout);
/* Needed before expanding a key that another thread has made. */
void scout_update(Scout *scout);
/* Appends to the batch. The state stays in the packer's hand. */
Labels scout_expand(Scout *scout, const uint32_t *key, unsigned words);

static inline const uint32_t *scout_key(const Scout *scout, unsigned successor)
{
    return scout->batch.keys + (size_t)successor * scout->batch.room;
}
