/* Reading one run, a page at a time. The caller has checked access with runs_find.
 * docs/protocol.md lists the fields. */
#pragma once

#include "spind/message.h"
#include "store/db.h"

cJSON *run_pages_summary(Db *db, gint64 run);

/* Each page continues after the row `after` of the previous one; NULL starts at the beginning.
 * An empty page is the end. */
cJSON *run_pages_tasks(Db *db, gint64 run, const cJSON *after);
cJSON *run_pages_results(Db *db, gint64 run, const cJSON *after);
cJSON *run_pages_stages(Db *db, gint64 run, const cJSON *after);

/* The result called TASK/TEST, or TASK for an ERROR about a whole file, in an array of one or
 * none. */
cJSON *run_pages_named_result(Db *db, gint64 run, const char *name);
cJSON *run_pages_task(Db *db, gint64 run, gint64 task);

/* The evidence of the job behind a result, or NULL. */
GBytes *run_pages_evidence(Db *db, gint64 run, gint64 task, int slot);
/* Adds a task's submitted files to the message and returns their listing. */
cJSON *run_pages_files(Db *db, gint64 run, gint64 task, Message *message);
