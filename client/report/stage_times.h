/* How long each stage of a model's test took. */
#pragma once

#include "daemon/run_view.h"

/* The keys of a result's "times", in the order of the stages, and then NULL. */
extern const char *const STAGE_TIME_KEYS[];

/* Adds "times" to the loaded results of models. A task's traces share one job, and get none. */
bool stage_times_load(RunView *view, GError **error);
/* In milliseconds; NAN for a result without "times". */
double stage_times_total(const cJSON *result);
