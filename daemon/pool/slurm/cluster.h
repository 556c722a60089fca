/* The workers under Slurm: asked for when jobs wait, and given back when they idle. */
#pragma once

#include "pool/seat.h"

typedef struct Cluster Cluster;

/* Appends its seats to `seats`, but keeps owning them. */
Cluster *cluster_open(uv_loop_t *loop, const Config *config, GPtrArray *seats,
                      const SeatEvents *events, void *owner);
/* How many jobs wait for a worker now. */
void cluster_demand(Cluster *cluster, unsigned waiting);
/* The "cluster" of docs/slurm.md. */
cJSON *cluster_status(const Cluster *cluster);
/* Gives back every allocation; no event follows. */
void cluster_close(Cluster *cluster);
/* After the loop has ended. */
void cluster_free(Cluster *cluster);
