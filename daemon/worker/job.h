/* One job as a checker sees it: its inputs, its scratch folder and what it leaves behind. */
#pragma once

#include "config.h"
#include "spind/message.h"
#include "worker/gauge.h"
#include "worker/tools.h"

typedef struct Memo Memo;

/* Where a worker runs. It outlives its jobs. */
typedef struct {
    const Config *config;
    const cJSON *toolset;
    const char *scratch; /* a folder of this worker's own */
    const char *cache;   /* see tool_cache.h; read-only inside the sandbox */
    int cancel_fd;       /* readable while the current job is cancelled; 0 if it cannot be */
    bool confined;       /* this process is inside the sandbox */
    Memo *memo;          /* see memo.h; NULL inside the sandbox */
    Gauge *gauge;        /* may be NULL */
    int gauge_fd;
} Site;

typedef struct {
    const Site *site;
    const Message *request;

    const cJSON *spec;    /* the task as submitted: "entry", "refused", ... (docs/protocol.md) */
    const cJSON *options; /* of the run: "timeout", "depth", "direct", "test" */
    const char *entry;    /* the path of the task's own file */
    Files *files;         /* each content is followed by an uncounted NUL */
    cJSON *task;          /* the parsed entry, if it is JSON and the job is not a check */
    const cJSON *check;   /* what `open` planned for this test; NULL when opening */

    /* A job starts quick, and must not hold a core for long: see job_postpone. */
    bool quick;
    const cJSON *resume; /* what the postponed attempt left for this one, or NULL */
    cJSON *postponed;    /* what this attempt leaves; NULL unless postponed */

    /* A job starts with one core's share of the memory. If that proves too little, it is hungry,
     * and the daemon runs it again once the whole limit is free. */
    int memory_mb;
    bool hungry;
    int most_cores; /* the gauge says how many of them it may use at any moment */

    Files *artifacts; /* stored with the result; in an export, the folder that the user gets */
    cJSON *stages;    /* the record of each stage */
    char *folder;     /* use job_folder */
} Job;

/* Makes the reply to a request. */
typedef Message *JobHandler(const Site *site, const Message *request);

/* The request must outlive the job. */
Job *job_new(const Site *site, const Message *request, GError **error);
void job_free(Job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_free)

/* A submitted file by its plain path, or FAULT_INPUT saying why it did not travel. */
GBytes *job_file(const Job *job, const char *path, GError **error);
/* False for a test that --test leaves out. */
bool job_wants(const Job *job, const char *test);
bool job_is_cancelled(const Job *job);

/* Gives up this attempt: the job is queued again as a long one, with `resume` (taken; may be
 * NULL). Only its stage records are kept. Returns false with an error, to unwind the checker. */
bool job_postpone(Job *job, cJSON *resume, GError **error);

/* A fresh folder, made on first use and removed with the job. Stages run in it. */
const char *job_folder(Job *job, GError **error);
bool job_write(Job *job, const char *path, const char *text, GError **error);
GBytes *job_read(Job *job, const char *path, GError **error);
