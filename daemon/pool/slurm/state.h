/* The cluster's own state, shared by the files of this folder. */
#pragma once

#include "pool/slurm/cluster.h"
#include "pool/slurm/nodes.h"
#include "pool/slurm/srun.h"

/* Of an allocation's memory, the worker itself and its scratch files take this much. */
#define WORKER_OVERHEAD_MB 128

typedef enum {
    STEP_NONE,
    STEP_PENDING,   /* srun runs, and the worker has not yet spoken */
    STEP_EXAMINING, /* the worker tries out a node that we do not know */
    STEP_WORKING,
    STEP_LEAVING, /* we have let go of it */
} StepState;

typedef struct Allocation Allocation;

/* One srun and its worker. */
typedef struct {
    Seat seat; /* first, so that a Seat is its Step */
    Allocation *allocation;
    StepState state;
    gint64 since_us; /* when it entered that state, or reached its node while pending */
    gint64 free_us;  /* when it last finished a job or had none */
    int log;         /* srun's standard error, as a file in memory */
    off_t log_size;  /* of which `report` tells */
    SrunReport report;
} Step;

/* The first step asks Slurm for it, and it ends with that step. Further ones overlap the first, so
 * that jobs can take turns on its cores. */
struct Allocation {
    Machine machine; /* first, so that a Machine is its Allocation; its seats are the steps */
    Cluster *cluster;
    Step *first;
    int memory_mb;      /* asked of Slurm; 0 if none was */
    gint64 started_us;  /* when its first step began to work */
    gint64 needed_us;   /* when it last had a job or, before it works, when jobs last waited */
    gint64 retry_at_us; /* after a further step has failed to start */
};

struct Cluster {
    uv_loop_t *loop;
    const Config *config;
    const SeatEvents *events;
    void *owner;
    GPtrArray *seats;        /* the pool's list */
    Allocation *allocations; /* config->slurm.workers of them */
    Nodes *nodes;
    Timer *tick;

    unsigned waiting;
    gint64 waiting_since_us; /* without a break */
    unsigned failures;       /* of srun, since a worker last spoke */
    gint64 retry_at_us;
    char *failure; /* the last one's cause and cure */
    int memory_mb; /* to ask for; 0 for the partition's default */
    bool closing;
};

/* step.c: the life of one worker. */
Step *step_new(Allocation *allocation, SeatKind kind);
void step_start(Step *step);
/* Follows srun's log, and gives up on a worker that was killed, that takes too long to start, or
 * whose allocation is over. */
void step_watch(Step *step);
void step_release(Step *step);

/* cluster.c */
void cluster_note_failure(Cluster *cluster, const char *complaint);
void cluster_ask_for_less(Cluster *cluster, int refused_mb);
void cluster_note_success(Cluster *cluster);
/* A step has ended. */
void cluster_note_vacancy(Cluster *cluster);
