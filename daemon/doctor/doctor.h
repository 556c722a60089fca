/* A worker's examination of itself: its tools, and a tiny task through each checker. */
#pragma once

#include "worker/job.h"

/* The reply has "findings": each a "name", a "status" (ok, warning or problem) and a "detail" that
 * names the cure. */
Message *doctor_examine(const Site *site);
