/* A stage is one step of a job, run under its kind's limits and recorded with the result. */
#pragma once

#include "worker/job.h"
#include "worker/process.h"

/* The CPU time that a stage of unknown length may take in a quick job. */
#define STAGE_QUICK_SECONDS 0.15

typedef struct {
    StageKind kind;
    const char *const *argv;        /* argv[0] is absolute or starts with ./ */
    const char *const *environment; /* may be NULL */
    GBytes *input;                  /* may be NULL */
    const char *log; /* if set, the command and its output are appended to this artifact */

    double quick_seconds; /* if set: a quick job is postponed when the stage takes longer */
    double patience;      /* if set: the stage ends as PROCESS_OUT_OF_CPU here, with no error */
    int reserved_mb;      /* address space beyond the memory limit, for a runtime that maps more
                             than it touches */
    bool interrupt_first; /* see Process */
    bool single_process;  /* in the sandbox it may start no process, as pan and TLC never may */
    bool runs_user_code;  /* in the sandbox: see syscall_filter_user_code */
    bool spills;          /* its files are working memory, bound only by the disk limit */

    /* It uses as many cores as the site's gauge allows, up to job->most_cores. Any stage is paused
     * while that allows none. */
    bool spreads;
    bool awaited; /* it builds for the tool cache, so other jobs wait for it: it is never paused */
    /* It is our own search: it gets the gauge, and keeps to the memory limit by itself. */
    bool is_search;
    ProcessTend *tend; /* for a tool that cannot read and write the gauge itself */
    void *tend_data;
} Stage;

/* The limits of a kind of stage in this job, with --timeout and its share of memory. */
StageLimits stage_limits(const Job *job, StageKind kind);

/* True if the program exited or crashed by itself, whatever its status, or ran out of patience.
 * False if it could not start, hit a limit (FAULT_LIMIT, naming both), was cancelled or postponed
 * the job. Either way `result` holds its output; an earlier result in it is released. */
bool stage_run(Job *job, const Stage *stage, ProcessResult *result, GError **error);
/* As stage_run, for a tool that has no excuse to fail: any status but 0 is FAULT_INTERNAL. */
bool stage_require(Job *job, const Stage *stage, ProcessResult *result, GError **error);
/* Whether that is how the job's last stage ended. */
bool stage_ran_out_of_time(const Job *job);
/* The FAULT_LIMIT for a tool that says in its own words that memory ran out. Returns false. */
bool stage_out_of_memory(Job *job, StageKind kind, GError **error);

/* A stage that runs in the worker itself and polls stage_clock_spent. */
typedef struct {
    Job *job;
    StageKind kind;
    const char *what; /* stands in the record where a command line would */
    gint64 started_us;
    double cpu_started, cpu_allowed;
} StageClock;

StageClock stage_clock_start(Job *job, StageKind kind, const char *what);
/* `clock` is a StageClock. True once time is up or the job is cancelled. */
bool stage_clock_spent(void *clock);
/* Records the stage. If the work failed (*error is set) because the clock was spent, the error is
 * replaced by the limit, cancellation or postponement behind it. Returns whether *error is unset;
 * `error` must not be NULL. */
bool stage_clock_stop(StageClock *clock, GError **error);
