/* Who sends on each channel and who receives from it, as far as the search has seen.
 *
 * A process that is a channel's only sender may be hurried through a send, and likewise its only
 * receiver. The search presumes so until it sees a second one, or someone who looks at the channel
 * in another way. Every run up to the first such conflict has its like in the reduced search, so no
 * conflict stays unseen. If it was relied on, the search is stale and must start again. */
#pragma once

#include "checkers/spin/parallel/chart.h"

#include <pthread.h>
#include <stdatomic.h>

#define OWNERSHIP_CHANNELS 256 /* 0 stands for all that cannot be relied on */

typedef struct {
    int owner; /* a slot plus 1, or 0 */
    bool contested;
    bool banned;       /* it was contested when this search began */
    GPtrArray *places; /* that have relied on it; or NULL */
} ChannelEnd;

typedef struct {
    pthread_mutex_t lock;
    ChannelEnd ends[OWNERSHIP_CHANNELS][BOUND_ROLES];
    atomic_bool stale;
    /* In a brief trial, a place relies on every channel that it names. So those that would only
     * waste time on a contested one are dropped before the real search. */
    bool on_trial;
} Ownership;

/* Returns whether further uses in this role can tell nothing new. */
bool ownership_note_use(Ownership *ownership, int channel, int role, int slot);
void ownership_rely(Ownership *ownership, int channel, int role, Place *place);
/* Between searches. The places that relied on a contested end are eager no more. */
void ownership_start_again(Ownership *ownership);
