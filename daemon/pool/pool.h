/* The workers: one for each core and one spare, started again whenever they die. */
#pragma once

#include "pool/seat.h"

typedef struct Pool Pool;

Pool *pool_open(uv_loop_t *loop, const Config *config, const char *state, const SeatEvents *events,
                void *owner);
/* Of Seat, the express one last. */
GPtrArray *pool_seats(const Pool *pool);
/* Dismisses every worker; no event follows. The loop ends once they are gone. */
void pool_close(Pool *pool);
/* After the loop has ended. */
void pool_free(Pool *pool);
