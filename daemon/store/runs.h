/* Runs and their tasks, once they are made: see arrival.h. */
#pragma once

#include "caller.h"
#include "store/db.h"

/* A shared file is one that the task `owner` has already. */
gint64 runs_add_task(Db *db, gint64 run, const char *name, const cJSON *spec);
void runs_add_file(Db *db, gint64 task, const char *path, gint64 blob);
void runs_add_text(Db *db, gint64 task, const char *path, const char *text);
void runs_share_file(Db *db, gint64 task, const char *path, gint64 owner, const char *its_path);
/* All of them, with `folder` before each path. */
void runs_share_files(Db *db, gint64 task, const char *folder, gint64 owner);
gint64 runs_first_task(Db *db, gint64 run);
/* For a run without undecided tests: makes it wait for its unopened tasks. False if it has none. */
bool runs_reopen(Db *db, gint64 run);

/* Fails once the results of a user's runs have taken them over their quota of stored bytes. */
bool runs_check_room(Db *db, guint32 uid, GError **error);
/* Fails once the tests of their opened tasks have taken them over their quota of queued jobs. */
bool runs_check_queue(Db *db, guint32 uid, GError **error);

/* The owner's run that was submitted with this token, or 0. */
gint64 runs_with_token(Db *db, const Caller *owner, const char *token);
/* The run that a number or "last" names, if the caller may see it; otherwise 0 and an error that
 * does not tell whether it exists. Every request about a run goes through here. */
gint64 runs_find(Db *db, const Caller *caller, const cJSON *name, GError **error);

void runs_mark_started(Db *db, gint64 run);
/* False if the run had already ended or been cancelled. It ends once it is wound up. */
bool runs_cancel(Db *db, gint64 run);
/* For a cancelled run: what is undecided in the next few tasks past `*after` becomes ERROR
 * `cancelled`. Advances that, and returns whether the run still has not ended. */
bool runs_wind_up(Db *db, gint64 run, gint64 *after);
void runs_set_priority(Db *db, gint64 run, int priority);
