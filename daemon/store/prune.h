/* Removing old runs and all that only they needed, in steps short enough to stall nobody. */
#pragma once

#include "store/db.h"

typedef struct {
    const char *before; /* runs created up to this time go, unless they are unfinished or kept */
    gint64 runs, results, bytes; /* removed so far; the bytes as charged to the users */

    unsigned phase;
    gint64 position; /* within the phase */
} Prune;

/* Fills in what the steps would remove. */
void prune_count(Db *db, Prune *prune);
/* One transaction's worth of work. */
void prune_step(Db *db, Prune *prune);
bool prune_is_done(const Prune *prune);
/* Whether some run is marked and not yet deleted. */
bool prune_has_marked(Db *db);
