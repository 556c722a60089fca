/* What began to fail and what was fixed, from one run to another. */
#pragma once

#include "daemon/run_view.h"

typedef enum { BROKEN, FIXED, CHANGED, ADDED, REMOVED, UNCHANGED } Change;

/* The key of each kind's list in the diff. */
extern const char *const CHANGE_KEYS[UNCHANGED];

/* Loads both runs, which must have ended. */
cJSON *run_diff(RunView *first, RunView *second, GError **error);
