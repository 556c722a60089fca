/* Puts collected tasks into a submission. */
#pragma once

#include "daemon/submission.h"

/* Leaves out the tasks that `glob` (may be NULL) cannot match, and fails if that is all of them. */
bool run_tasks_submit(Submission *submission, const GPtrArray *tasks, const GPtrArray *left_out,
                      const char *glob, GError **error);
