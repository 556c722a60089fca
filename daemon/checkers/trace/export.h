/* The folder that is handed in for one trace test: its input, a stand-alone model, and what stock
 * SPIN says of it. */
#pragma once

#include "worker/job.h"

/* On failure the job's artifacts hold the files that were made until then. */
bool trace_export(Job *job, const char *test, GError **error);
