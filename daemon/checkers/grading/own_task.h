/* Reads a student's trace task so that a flaw in one of its tests costs only that test. */
#pragma once

#include "checkers/trace/task.h"

typedef struct {
    TraceTask *task;
    Plan *plan;   /* the tests that could be read */
    cJSON *flaws; /* a line for each of the first few others; may be NULL */
} OwnTask;

/* Fails only if the formula or its predicates cannot be read. `json` is from own_json_parse, and
 * must outlive the result. */
bool own_task_read(OwnTask *own, const char *file, const cJSON *json, GError **error);
void own_task_clear(OwnTask *own);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwnTask, own_task_clear)
