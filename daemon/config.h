/* The configuration: config/spind.json gives the defaults and the admin's file overrides them. */
#pragma once

#include "spind/json.h"

typedef enum {
    STAGE_TRANSLATE,
    STAGE_GENERATE,
    STAGE_COMPILE,
    STAGE_VERIFY,
    STAGE_REPLAY,
    STAGE_KINDS
} StageKind;

typedef struct {
    double seconds; /* of CPU time */
    int memory_mb;
    int output_mb; /* for what it prints, and for each file that it writes */
} StageLimits;

typedef struct {
    int workers;                     /* the most at once; 0 without a cluster */
    int cpus;                        /* for each */
    const char *partition, *account; /* NULL for the cluster's default */
    int memory_mb, time_minutes;     /* for each worker; 0 if not set */
    double idle_seconds;
    const char *srun;
    const char *program; /* spind on the nodes; NULL to send them a copy */
    const char *scratch; /* a folder on the nodes */
} SlurmConfig;

typedef struct {
    cJSON *json; /* every setting; owns the strings below, and is what workers are sent */

    int jobs;
    SlurmConfig slurm;
    const char *staff_group; /* or NULL */
    const char *gateway;     /* the account that acts for web users, or NULL */
    const cJSON *gateway_staff;
    int prune_after_days; /* 0 for never */

    bool sandbox;
    const cJSON *sandbox_paths;
    bool embedded_c;

    StageLimits stages[STAGE_KINDS];
    double max_seconds;     /* the most that --timeout may ask for */
    int disk_mb, processes; /* for one sandbox */
    int most_memory_mb;     /* the highest limit of a stage, however little this machine has */
    int total_memory_mb;    /* for all local jobs together */

    struct {
        int queued_jobs, connections;
        int stored_mb;
        int upload_mb; /* received and not yet stored */
    } quotas;          /* for each user */
} Config;

/* `path` may be NULL for the defaults alone. */
Config *config_load(const char *path, GError **error);
Config *config_from_json(const cJSON *settings, GError **error);
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

const char *stage_name(StageKind kind);
