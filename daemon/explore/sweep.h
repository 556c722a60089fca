/* The exact search: breadth first, a level at a time, on many threads. Which states make a level,
 * and which finding is kept, does not depend on the threads. */
#pragma once

#include "explore/graph.h"
#include "explore/path.h"

typedef struct Sweep Sweep;

typedef enum {
    SWEEP_UNFINISHED,
    SWEEP_COMPLETE,
    SWEEP_FOUND, /* a violation or an obstacle */
    SWEEP_FULL,
    SWEEP_STOPPED,
} SweepEnd;

typedef struct {
    SweepEnd end;
    uint64_t states, depth;
    Finding finding; /* the weightiest so far, and among those the nearest */
    StateId found;
} SweepStatus;

/* Work for one thread beside a leg, a little for each call. Returns whether there is more. It is
 * broken off if the sweep ends. */
typedef bool SweepErrand(void *data, Scout *scout);

/* A leg ends with the level that reaches either bound. */
typedef struct {
    uint64_t states, depth;
    SweepErrand *errand; /* may be NULL */
    void *data;
} SweepLeg;

/* `scout` is the calling thread's; up to `threads` - 1 others join it, as the pulse allows. */
Sweep *sweep_new(Scout *scout, Allowance *allowance, Pulse *pulse, int threads, unsigned grain);
void sweep_free(Sweep *sweep);
const SweepStatus *sweep_status(const Sweep *sweep);
void sweep_run(Sweep *sweep, const SweepLeg *leg);

/* A way with the fewest steps. */
Path *sweep_path_to(Sweep *sweep, StateId state);
/* A violating cycle among the states expanded so far, or NULL. If memory runs out, the sweep ends
 * as SWEEP_FULL. */
Path *sweep_find_cycle(Sweep *sweep);
