/* A page that a worker shares with its sandbox and its search. Through it the daemon's grant of
 * cores reaches a running stage, and a search's progress comes back. Nothing in it decides a
 * result, and a stage that runs a user's code never gets it. */
#pragma once

#include "explore/pulse.h"
#include "spind/json.h"

typedef struct {
    Pulse pulse;         /* with no cores, the job's stages are paused */
    atomic_bool spreads; /* the running stage can use several cores */
} Gauge;

/* Returns its descriptor, or -1. */
int gauge_create(void);
/* NULL if `fd` is no gauge. It stays mapped. */
Gauge *gauge_map(int fd);
/* Forgets the last search. */
void gauge_reset(Gauge *gauge);
/* Adds the fields of a ping's answer. */
void gauge_report(const Gauge *gauge, cJSON *head);
