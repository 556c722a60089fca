/* Leads from the numbers in a trail back to the model. */
#pragma once

#include "worker/job.h"

/* For the verifier in the job's folder: the listing's line of each transition, as guint64; or 0. */
GArray *transition_lines(Job *job);
guint64 transition_line(const GArray *lines, gint64 transition);
