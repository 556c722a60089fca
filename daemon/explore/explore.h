/* Searches a state space for a violation: exactly, on many threads, in little memory.
 *
 *     space      what it knows of a model
 *     packing    states <-> short keys;  scout: a key -> its successors' keys
 *     state_set  the keys seen;  graph and components: the steps between them, and violating cycles
 *     sweep      the exact breadth-first search
 *     dive       the depth-first hunt beside it, and after it if the states do not fit
 *     witness    a path -> the model's own counterexample
 *
 * Unless time or memory runs out, the outcome does not depend on the threads. The locks are
 * POSIX's, since ThreadSanitizer cannot see GLib's. */
#pragma once

#include "explore/pulse.h"
#include "explore/space.h"

typedef struct {
    size_t memory;
    int threads;          /* the most that the pulse may allow */
    uint64_t most_states; /* 0, or a bound for a brief search, which does not dive */
    uint64_t most_depth;  /* or 0 */
    unsigned grain;       /* 0, or the fewest states that are worth a thread's while */
    bool hunts;           /* when memory runs out, until it is stopped */
} ExploreLimits;

typedef enum {
    EXPLORE_HOLDS,
    /* These have been written down by the space. */
    EXPLORE_FINDING,
    EXPLORE_CYCLE,
    /* No verdict. */
    EXPLORE_FULL,
    EXPLORE_STOPPED, /* by the pulse or by most_states */
    EXPLORE_TOO_DEEP,
    EXPLORE_FAILED, /* no walker could be had */
} ExploreOutcome;

typedef struct {
    ExploreOutcome outcome;
    uint64_t states, depth;
    bool shortest; /* no way to such a finding has fewer steps */
} Exploration;

Exploration explore(Space *space, const ExploreLimits *limits, Pulse *pulse);
