/* Stands between a running TLC and the job's gauge: progress goes up, and cores come down. */
#pragma once

#include "worker/stage.h"

typedef struct {
    Job *job;
    int workers;     /* that TLC was started with */
    int told;        /* how many of them it knows that it may use */
    gint64 since_us; /* of its first states */
} TlaPace;

/* Its data is a TlaPace. */
ProcessTend tla_pace_tend;
