/* A rubric's formula exercise, prepared once for all the answers that a worker marks. */
#pragma once

#include "checkers/trace/task.h"
#include "grading/mistakes.h"

typedef struct {
    cJSON *json;
    Plan *plan;
    TraceTask *task; /* NULL for an open exercise */
    const Ltl *assume;

    /* The teacher's traces that satisfy `assume`, and after them a generated one for an outcome
     * that has none. */
    GArray *examples;
    guint written; /* how many of them are the teacher's */
    LtlLasso *generated[2];

    Mistakes *mistakes; /* use reference_mistakes */
    GError *too_hard;   /* the limit that the search for them hit */
    bool slow;          /* that search outlasts a quick job */
} Reference;

/* From the job's file at `path`; the worker's memo owns it. Refuses a constant reference. */
Reference *reference_for(Job *job, const char *path, GError **error);
Mistakes *reference_mistakes(Job *job, Reference *reference, GError **error);

/* Reads a trace task that may have no tests. */
TraceTask *reference_read_task(const char *file, const cJSON *json, Plan *plan, GError **error);
/* Sets "prefix" and "loop" as in a task file. */
void reference_write_trace(cJSON *into, const LtlPool *pool, const LtlLasso *lasso);
