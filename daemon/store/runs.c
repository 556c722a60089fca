#include "store/runs.h"

#include "spind/fault.h"
#include "store/blobs.h"

#define TASK_MAX_BYTES (256 * MIB) /* all of a task's files, unpacked */

gint64 runs_create(Db *db, const Caller *owner, const cJSON *settings)
{
    const cJSON *options = json_get(settings, "options");
    db_change(db,
              "INSERT INTO users (uid, name) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2",
              INT(owner->uid), TEXT(owner->name));
    return db_insert(
        db,
        "INSERT INTO runs (uid, token, label, options, no_cache) "
        "VALUES (?1, ?2, ?3, coalesce(?4, '{}'), ?5)",
        INT(owner->uid), TEXT(json_text(settings, "token")), TEXT(json_text(settings, "label")),
        JSON(cJSON_IsObject(options) ? options : NULL), INT(json_flag(settings, "no_cache")));
}

gint64 runs_add_task(Db *db, gint64 run, const char *name, const cJSON *spec)
{
    return db_insert(db, "INSERT INTO tasks (run_id, name, spec) VALUES (?1, ?2, ?3)", INT(run),
                     TEXT(name), JSON(spec));
}

void runs_add_file(Db *db, gint64 task, const char *path, gint64 blob)
{
    db_change(db, "REPLACE INTO task_files VALUES (?1, ?2, ?3)", INT(task), TEXT(path), INT(blob));
}

/* `stored` holds the ids of the message's blobs, since many tasks may share one. */
static bool add_submitted_task(Db *db, gint64 run, const Message *message, const cJSON *source,
                               gint64 *stored, GError **error)
{
    const char *name = json_text(source, "name");
    const cJSON *spec = json_get(source, "spec"), *files = json_get(source, "files");
    if (!name || !json_text(spec, "entry") || !cJSON_IsObject(files))
        return fault(error, FAULT_INPUT, "a task needs a name, a spec with an entry, and files");
    gint64 task = runs_add_task(db, run, name, spec), total = 0;
    json_each (file, files) {
        GBytes *blob = message_blob(message, file);
        if (!blob || blob_size(blob) < 0 || !path_is_plain(file->string))
            return fault(error, FAULT_INPUT, "%s: a file is damaged, too large or misnamed", name);
        total += blob_size(blob);
        if (total > TASK_MAX_BYTES)
            return fault(error, FAULT_LIMIT, "%s: its files exceed the limit of %d MiB", name,
                         (int)(TASK_MAX_BYTES / MIB));
        if (!stored[file->valueint])
            stored[file->valueint] = blobs_put(db, blob);
        runs_add_file(db, task, file->string, stored[file->valueint]);
    }
    return true;
}

bool runs_add_submitted(Db *db, gint64 run, const Message *message, GError **error)
{
    g_autofree gint64 *stored = g_new0(gint64, message->blobs->len + 1);
    json_each (task, json_get(message->head, "tasks"))
        if (!add_submitted_task(db, run, message, task, stored, error))
            return false;
    return true;
}

bool runs_admit(Db *db, gint64 run, const Caller *owner, const Config *config, GError **error)
{
    /* Shared blobs are charged in full, or the quota would tell what others have submitted. */
    db_change(db,
              "UPDATE runs SET (tasks, pending, stored_bytes) = ("
              "  SELECT count(*), count(*), length(runs.options) + ifnull(length(runs.label), 0) +"
              "    total(length(name) + length(spec) + (SELECT total(length(path) + length(data))"
              "      FROM task_files JOIN blobs ON blobs.id = blob_id WHERE task_id = tasks.id))"
              "  FROM tasks WHERE run_id = ?1) WHERE id = ?1",
              INT(run));
    if (!db_int(db, "SELECT tasks FROM runs WHERE id = ?1", INT(run)))
        return fault(error, FAULT_INPUT, "nothing to check");
    if (db_int(db,
               "SELECT sum(pending) FROM runs INDEXED BY runs_unfinished "
               "WHERE uid = ?1 AND finished_at IS NULL",
               INT(owner->uid)) > config->quotas.queued_jobs)
        return fault(error, FAULT_LIMIT,
                     "this would exceed your quota of %d queued jobs; wait for your runs to "
                     "finish, cancel some, or submit fewer files",
                     config->quotas.queued_jobs);
    if (!owner->staff && db_int(db, "SELECT stored_bytes FROM users WHERE uid = ?1",
                                INT(owner->uid)) > config->quotas.stored_mb * MIB)
        return fault(error, FAULT_LIMIT,
                     "this would exceed your quota of %d MB of stored runs; ask the staff to prune "
                     "old ones or to raise limits.user.stored_mb",
                     config->quotas.stored_mb);
    return true;
}

gint64 runs_with_token(Db *db, const Caller *owner, const char *token)
{
    return db_int(db, "SELECT id FROM runs WHERE uid = ?1 AND token = ?2", INT(owner->uid),
                  TEXT(token));
}

gint64 runs_find(Db *db, const Caller *caller, const cJSON *name, GError **error)
{
    gint64 run;
    if (g_strcmp0(cJSON_GetStringValue(name), "last") == 0) {
        run = db_int(db, "SELECT max(id) FROM runs WHERE uid = ?1", INT(caller->uid));
        return run ? run : fault(error, FAULT_INPUT, "you have no runs yet");
    }
    if (!cJSON_IsNumber(name))
        return fault(error, FAULT_INPUT, "a run is named by its number, or by \"last\"");
    run = db_int(db, "SELECT id FROM runs WHERE id = ?1 AND (?2 OR uid = ?3)",
                 REAL(name->valuedouble), INT(caller->staff), INT(caller->uid));
    return run ? run
               : fault(error, FAULT_INPUT, "there is no run %.0f%s", name->valuedouble,
                       caller->staff ? "" : " of yours");
}

void runs_mark_started(Db *db, gint64 run)
{
    db_change(db, "UPDATE runs SET state = 'running' WHERE id = ?1 AND state = 'queued'", INT(run));
}

bool runs_cancel(Db *db, gint64 run)
{
    if (!db_change(db,
                   "UPDATE runs SET state = 'cancelled', finished_at = datetime(),"
                   "  error = error + pending, pending = 0 WHERE id = ?1 AND finished_at IS NULL",
                   INT(run)))
        return false;
    db_change(db,
              "INSERT INTO results (run_id, task_id, slot) "
              "SELECT run_id, id, 0 FROM tasks WHERE run_id = ?1 AND NOT opened",
              INT(run));
    db_change(db, "UPDATE tasks SET opened = 1 WHERE run_id = ?1 AND NOT opened", INT(run));
    db_change(db,
              "UPDATE results SET status = 'ERROR', kind = 'cancelled',"
              "  detail = 'the run was cancelled' WHERE run_id = ?1 AND status IS NULL",
              INT(run));
    return true;
}

void runs_set_priority(Db *db, gint64 run, int priority)
{
    db_change(db, "UPDATE runs SET priority = ?2 WHERE id = ?1", INT(run), INT(priority));
}
