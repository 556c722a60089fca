/* Searching past runs and results, a page at a time. */
#pragma once

#include "caller.h"
#include "store/db.h"

#define HISTORY_PAGE_ROWS 500

/* `filter` may give "user", "label", "since", "status", "limit" and "after", the last row of the
 * page before; for results also "test". Only staff find others' rows. NULL on error. */
cJSON *history_runs(Db *db, const Caller *caller, const cJSON *filter, GError **error);
cJSON *history_results(Db *db, const Caller *caller, const cJSON *filter, GError **error);
