/* Published rubrics, and the terms of each student. Functions that take a name expect one that
 * assignments_find has accepted. */
#pragma once

#include "caller.h"
#include "spind/message.h"
#include "store/db.h"

bool assignments_find(Db *db, const char *name, GError **error);

/* `settings` has "name", and perhaps "due" and "late_penalty". */
bool assignments_check_settings(Db *db, const cJSON *settings, GError **error);
/* For a run whose rubric has passed its trial: adds the assignment, or gives it that rubric. A
 * setting that the run lacks stays as it was. */
void assignments_publish(Db *db, gint64 run);
/* Its hand-ins and rubric become ordinary runs. Unless `sure`, it fails if there are hand-ins. */
bool assignments_remove(Db *db, const char *name, bool sure, GError **error);

/* Each with the caller's own date and receipts; for staff, also with counts and everyone's terms.
 */
cJSON *assignments_list(Db *db, const Caller *caller);
/* Adds the files of the whole rubric, or of its public part, to the message's "files", and the
 * names of the "exercises". */
void assignments_send_files(Db *db, const char *name, bool whole, Message *message);
/* Gives the run a task with the rubric's files, and returns it. */
gint64 assignments_add_rubric(Db *db, const char *name, gint64 run);

/* Each of `students` has a "uid" and a "name". A NULL `due` or `group` takes theirs away. */
bool assignments_extend(Db *db, const char *name, const cJSON *students, const char *due,
                        GError **error);
bool assignments_group(Db *db, const char *name, const cJSON *students, const char *group,
                       GError **error);
