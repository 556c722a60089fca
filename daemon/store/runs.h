/* Storing, finding and ending runs. */
#pragma once

#include "caller.h"
#include "config.h"
#include "spind/message.h"
#include "store/db.h"

/* `settings` gives "token", "label", "options" and "no_cache". The run has no tasks yet: add them,
 * then call runs_admit and queue_collect. */
gint64 runs_create(Db *db, const Caller *owner, const cJSON *settings);
/* Adds the "tasks" of a client's message. */
bool runs_add_submitted(Db *db, gint64 run, const Message *message, GError **error);
/* For tasks that the daemon makes. A shared file is one that the task `owner` has already. */
gint64 runs_add_task(Db *db, gint64 run, const char *name, const cJSON *spec);
void runs_add_text(Db *db, gint64 task, const char *path, const char *text);
void runs_share_file(Db *db, gint64 task, const char *path, gint64 owner, const char *its_path);
/* All of them, with `folder` before each path. */
void runs_share_files(Db *db, gint64 task, const char *folder, gint64 owner);
gint64 runs_first_task(Db *db, gint64 run);
/* For a run without undecided tests: makes it wait for its unopened tasks. False if it has none. */
bool runs_reopen(Db *db, gint64 run);
/* A run of `owner` with the settings of `original`, where `settings` does not replace them, and
 * with its tasks: all, or those with a FAIL or ERROR, of which only those tests count. */
gint64 runs_repeat(Db *db, const Caller *owner, gint64 original, const cJSON *settings,
                   bool only_failed, GError **error);
/* Counts the run's tasks and bytes, and refuses it if that puts its owner over a quota. */
bool runs_admit(Db *db, gint64 run, const Caller *owner, const Config *config, GError **error);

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
/* What is undecided becomes ERROR `cancelled`. False if the run had already ended. */
bool runs_cancel(Db *db, gint64 run);
void runs_set_priority(Db *db, gint64 run, int priority);
