/* Small changes to the pan.c in the job's folder, for what no flag of pan's does. */
#pragma once

#include "worker/job.h"

/* pan prints this, and a proctype's name, when `p@label` could mean more than one process. */
#define PAN_PATCH_INSTANCES "spind: several instances of "
/* pan prints this, a pid and a proctype's name, when the two first come together. */
#define PAN_PATCH_STARTED "spind: started "

/* For every search: a stack that costs only what is used, a better hash, an end to each fair
 * search, and a trail for a division by zero. */
bool pan_patch_always(Job *job, GError **error);
/* Keeps `p[1]@label` from reading a process that is no p, and has the two lines above printed. */
bool pan_patch_remote_references(Job *job, GError **error);
/* Makes `pan -a` report only runs that end or deadlock, which `pan -a -f` can miss. */
bool pan_patch_finite_runs(Job *job, GError **error);
