/* The workers under Slurm: asked for when jobs wait, and given back when they idle. */
#pragma once

#include "pool/seat.h"

typedef struct Cluster Cluster;

/* Appends its seats and machines to those lists, now and later, but keeps owning them. */
Cluster *cluster_open(uv_loop_t *loop, const Config *config, GPtrArray *seats, GPtrArray *machines,
                      const SeatEvents *events, void *owner);
/* Starts a further worker inside the allocation that `machine` stands for. */
void cluster_add_seat(Machine *machine, SeatKind kind);
/* Whether it has room for another allocation, and no cause to think that it will be long. */
bool cluster_is_growing(const Cluster *cluster);
/* How many jobs wait for a worker now. */
void cluster_demand(Cluster *cluster, unsigned waiting);
/* The "cluster" of docs/slurm.md. */
cJSON *cluster_status(const Cluster *cluster);
/* Gives back every allocation; no event follows. */
void cluster_close(Cluster *cluster);
/* After the loop has ended. */
void cluster_free(Cluster *cluster);
