/* Writes one trace test as plain Promela that stock SPIN verifies: a process that plays the trace,
 * and the never claim of the formula's violations. */
#pragma once

#include "checkers/trace/task.h"
#include "worker/stage.h"

/* `title` is any text, and goes into a comment. Free the model. */
char *trace_model_write(const TraceTask *task, const LtlLasso *lasso, const char *title,
                        StageClock *clock, GError **error);
