/* Storing what a worker replied, and turning it into a run's results. */
#pragma once

#include "store/queue.h"

typedef struct {
    const Message *reply;
    const cJSON *stages;        /* of every attempt */
    const char *worker, *tools; /* NULL if no worker answered */
} Outcome;

/* Stores the job with its stages and artifacts, charges it to the work's run, and returns its id.
 */
gint64 outcomes_store(Db *db, const Pending *pending, const Outcome *outcome);

/* Gives the work its results, unless it has them already: this is what makes each result count
 * exactly once. The checks that are still needed are appended to `more`. */
void outcomes_apply(Db *db, const Pending *pending, gint64 job, const cJSON *reply, GArray *more);

/* The first ERROR in a reply for which `matches` holds (any, if it is NULL), or NULL. */
const cJSON *outcomes_find_error(const cJSON *reply, bool (*matches)(const cJSON *error));
