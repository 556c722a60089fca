/* Has pan do a batch's searches, with the one verifier that is built for each toolset. */
#pragma once

#include "checkers/trace/batch.h"
#include "worker/job.h"

/* Gives each search its outcome, or the limit that it hit. Fails if the tools are missing or
 * broken, or if the job is cancelled or postponed. */
bool trace_search_all(Job *job, TraceBatch *batch, GError **error);
