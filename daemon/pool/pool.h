/* The workers: one for each core, an express one and a reserve that grows on demand, all started
 * again whenever they die; and those that a cluster lends. */
#pragma once

#include "pool/seat.h"

typedef struct Pool Pool;

Pool *pool_open(uv_loop_t *loop, const Config *config, const char *state, const SeatEvents *events,
                void *owner);
/* Of Seat: the cores', the express one, then the cluster's and the reserve. */
GPtrArray *pool_seats(const Pool *pool);
/* Of Machine: this host, and then one for each allocation that the cluster may lend. */
GPtrArray *pool_machines(const Pool *pool);
/* Starts one more worker there, beyond its cores, unless it has enough. */
void pool_add_seat(Pool *pool, Machine *machine, SeatKind kind);
/* Whether a job that waits may expect a new allocation in a moment. */
bool pool_is_growing(const Pool *pool);
/* How many jobs wait for a worker now. */
void pool_demand(Pool *pool, unsigned waiting);
/* NULL without a cluster. */
cJSON *pool_cluster_status(const Pool *pool);
/* Dismisses every worker; no event follows. The loop ends once they are gone. */
void pool_close(Pool *pool);
/* After the loop has ended. */
void pool_free(Pool *pool);
