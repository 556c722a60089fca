/* Builds a model's module from the pan.c in the job's folder, and runs the parallel search on it as
 * a stage. Knows the flags, and no policy. */
#pragma once

#include "checkers/spin/pan_report.h"
#include "checkers/spin/parallel/question.h"
#include "worker/stage.h"

#define PARALLEL_LEAST_VECTOR 65536 /* above 32,000, pan keeps offsets as int */

/* What decides the module's meaning. */
typedef struct {
    const char *header; /* pan.h */
    bool claim, progress;
    int vector; /* bytes that a state may need */
} ParallelBuild;

typedef struct {
    const Question *questions;
    unsigned question_count;
    bool hunts;                /* if the states do not fit */
    const char *private_lines; /* see chart.h; NULL for no reduction */
    gint64 most_depth;         /* or 0 */
    double seconds;            /* of CPU time, if less than the limit; or 0 */
    gint64 most_states;        /* 0, or the bound of a brief search */
} ParallelRun;

/* False if pan.h shows a feature that the search lacks. */
bool parallel_supports(const char *header);
bool parallel_compile(Job *job, const ParallelBuild *build, GError **error);
/* As stage_run. `report` is for a single question. It is filled even if a limit makes it fail, and
 * is PAN_UNSUPPORTED if the model turns out to be one for pan. */
bool parallel_run(Job *job, const ParallelBuild *build, const ParallelRun *run,
                  ProcessResult *result, PanReport *report, GError **error);
