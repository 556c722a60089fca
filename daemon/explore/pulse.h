/* What a running search and its owner tell each other. It may lie in memory that processes share,
 * and neither side waits for the other. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    /* From the owner. */
    atomic_int cores;
    atomic_bool stop;

    /* From the search. */
    _Atomic uint64_t states, depth, bytes;
    atomic_bool hunting; /* the states did not fit, so it can no longer prove anything */
} Pulse;
