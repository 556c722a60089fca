/* The cluster's own state, shared by the files of this folder. */
#pragma once

#include "pool/slurm/cluster.h"
#include "pool/slurm/nodes.h"
#include "pool/slurm/srun.h"

/* Of an allocation's memory, the worker itself and its scratch files take this much. */
#define WORKER_OVERHEAD_MB 128

typedef enum {
    ALLOCATION_NONE,
    ALLOCATION_PENDING,   /* srun runs, and the worker has not yet spoken */
    ALLOCATION_EXAMINING, /* the worker tries out a node that we do not know */
    ALLOCATION_WORKING,
    ALLOCATION_LEAVING, /* we have let go of it */
    ALLOCATION_STATES
} AllocationState;

typedef struct {
    Seat seat; /* first, so that a Seat is its Allocation */
    Cluster *cluster;
    AllocationState state;
    gint64 since_us;  /* when it entered that state, or reached its node while pending */
    gint64 needed_us; /* when it last had a job or, before it works, when jobs last waited */
    gint64 free_us;   /* when it last finished a job or had none */
    int memory_mb;    /* asked of Slurm; 0 if none was */
    int log;          /* srun's standard error, as a file in memory */
    off_t log_size;   /* of which `report` tells */
    SrunReport report;
} Allocation;

struct Cluster {
    uv_loop_t *loop;
    const Config *config;
    const SeatEvents *events;
    void *owner;
    Allocation *allocations; /* config->slurm.workers of them */
    Nodes *nodes;
    Timer *tick;

    unsigned waiting;
    gint64 waiting_since_us; /* without a break */
    unsigned failures;       /* of srun, since a worker last spoke */
    gint64 retry_at_us;
    char *failure; /* the last one's cause and cure */
    int memory_mb; /* to ask for; 0 once Slurm has refused our default */
    bool closing;
};

/* allocation.c: the life of one worker. */
void allocation_init(Allocation *allocation, Cluster *cluster, int number);
void allocation_request(Allocation *allocation);
/* Follows srun's log, and gives up on a worker that was killed or takes too long to start. */
void allocation_watch(Allocation *allocation);
void allocation_release(Allocation *allocation);

/* cluster.c */
void cluster_note_failure(Cluster *cluster, const char *complaint);
void cluster_note_success(Cluster *cluster);
/* An allocation has ended. */
void cluster_note_vacancy(Cluster *cluster);
