/* Reads a trace task: a formula over declared predicates, and a lasso for each test. */
#pragma once

#include "checkers/checker.h"
#include "ltl/formula.h"
#include "ltl/lasso.h"

typedef struct {
    LtlPool *pool; /* atom i is the i-th declared predicate */
    const Ltl *formula;
    const char *text;  /* the formula as written; it belongs to the JSON */
    char *reading;     /* in full parentheses, or NULL if its grouping cannot surprise */
    GPtrArray *lassos; /* of LtlLasso: one for each of the plan's tests */
} TraceTask;

/* Adds the tests to an empty plan. Errors read "FILE: JSON PATH: cause". */
TraceTask *trace_task_read(const char *file, const cJSON *json, Plan *plan, GError **error);
void trace_task_free(TraceTask *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceTask, trace_task_free)
