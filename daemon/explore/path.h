/* A way from the initial state to a finding, or into a cycle and around it. */
#pragma once

#include "explore/packing.h"

#define PATH_ANY_MOVERS UINT64_MAX
#define PATH_NO_CYCLE G_MAXUINT

typedef struct {
    size_t key; /* where it starts in `keys` */
    unsigned words;
    uint64_t movers; /* of the step that leads here */
} Stop;

typedef struct {
    GArray *stops; /* the first is the initial state */
    GArray *keys;
    guint cycle; /* the stop that the last one equals */
} Path;

Path *path_new(void);
void path_free(Path *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Path, path_free)
void path_add(Path *path, const uint32_t *key, unsigned words, uint64_t movers);
void path_reverse(Path *path);

static inline const uint32_t *path_key(const Path *path, guint stop, unsigned *words)
{
    const Stop *found = &g_array_index(path->stops, Stop, stop);
    *words = found->words;
    return &g_array_index(path->keys, uint32_t, found->key);
}
