#include "store/runs.h"

#include "spind/fault.h"
#include "store/blobs.h"
#include "store/catalog.h"

#include <string.h>

#define TASK_MAX_BYTES (256 * MIB) /* all of a task's files, unpacked */
#define MOST_UNFINISHED_RUNS 10000 /* of one user: the scheduler compares them at every turn */
#define NAME_MAX_BYTES 4096
#define LABEL_MAX_CHARACTERS 200
#define OPTIONS_MAX_BYTES 8192
#define ROW_BYTES 100 /* charged for a run and for each of its tasks, besides their text */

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

static void add_file(Db *db, gint64 task, const char *path, gint64 blob)
{
    db_change(db, "REPLACE INTO task_files VALUES (?1, ?2, ?3)", INT(task), TEXT(path), INT(blob));
}

void runs_add_text(Db *db, gint64 task, const char *path, const char *text)
{
    g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));
    g_autoptr(GBytes) blob = blob_pack(content);
    add_file(db, task, path, blobs_put(db, blob));
}

void runs_share_file(Db *db, gint64 task, const char *path, gint64 owner, const char *its_path)
{
    db_change(db,
              "REPLACE INTO task_files SELECT ?1, ?2, blob_id FROM task_files"
              " WHERE task_id = ?3 AND path = ?4",
              INT(task), TEXT(path), INT(owner), TEXT(its_path));
}

void runs_share_files(Db *db, gint64 task, const char *folder, gint64 owner)
{
    db_change(db,
              "REPLACE INTO task_files SELECT ?1, ?2 || path, blob_id FROM task_files"
              " WHERE task_id = ?3",
              INT(task), TEXT(folder), INT(owner));
}

gint64 runs_first_task(Db *db, gint64 run)
{
    return db_int(db, "SELECT min(id) FROM tasks WHERE run_id = ?1", INT(run));
}

bool runs_reopen(Db *db, gint64 run)
{
    gint64 pending =
        db_int(db, "SELECT count(*) FROM tasks WHERE run_id = ?1 AND NOT opened", INT(run));
    db_change(
        db,
        "UPDATE runs SET tasks = (SELECT count(*) FROM tasks WHERE run_id = ?1), pending = ?2,"
        " state = iif(?2 AND state = 'done', 'running', state),"
        " finished_at = iif(?2, NULL, finished_at) WHERE id = ?1",
        INT(run), INT(pending));
    return pending > 0;
}

/* `stored` holds the ids of the message's blobs, since many tasks may share one. */
static bool add_submitted_task(Db *db, gint64 run, const Message *message, const cJSON *source,
                               gint64 *stored, GError **error)
{
    const char *name = json_text(source, "name");
    const cJSON *spec = json_get(source, "spec"), *files = json_get(source, "files");
    if (!name || !json_text(spec, "entry") || !cJSON_IsObject(files))
        return fault(error, FAULT_INPUT, "a task needs a name, a spec with an entry, and files");
    if (strlen(name) > NAME_MAX_BYTES)
        return fault(error, FAULT_LIMIT, "a task's name exceeds %d bytes", NAME_MAX_BYTES);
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
        add_file(db, task, file->string, stored[file->valueint]);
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

static cJSON *repeated_settings(Db *db, gint64 original, const cJSON *changes)
{
    return db_row(db,
                  "SELECT ?2 AS token, ifnull(?3, label) AS label,"
                  " json_patch(options, ifnull(?4, '{}')) AS \"options:json\","
                  " no_cache OR ?5 AS \"no_cache:flag\" FROM runs WHERE id = ?1",
                  INT(original), TEXT(json_text(changes, "token")),
                  TEXT(json_text(changes, "label")), JSON(json_get(changes, "options")),
                  INT(json_flag(changes, "no_cache")));
}

gint64 runs_repeat(Db *db, const Caller *owner, gint64 original, const cJSON *settings,
                   bool only_failed, GError **error)
{
    if (only_failed && db_int(db, "SELECT pending FROM runs WHERE id = ?1", INT(original)))
        return fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " has not ended yet", original);
    g_autoptr(cJSON) merged = repeated_settings(db, original, settings);
    gint64 run = runs_create(db, owner, merged);
    /* An ERROR about a whole file names no test, and stands for all that were wanted. */
    g_autoptr(DbCursor) task = db_select(
        db,
        only_failed ? "SELECT task_id, iif(count(test) = count(*), json_group_array(test), NULL)"
                      " FROM results WHERE run_id = ?1 AND status != 'PASS' GROUP BY 1 ORDER BY 1"
                    : "SELECT id, NULL FROM tasks WHERE run_id = ?1 ORDER BY id",
        INT(original));
    gint64 copy = 0;
    while (db_next(db, task)) {
        DbValue id = INT(sqlite3_column_int64(task, 0));
        copy = db_insert(db,
                         "INSERT INTO tasks (run_id, name, spec, wanted)"
                         " SELECT ?2, name, spec, ifnull(?3, wanted) FROM tasks WHERE id = ?1",
                         id, INT(run), TEXT(db_text(task, 1)));
        db_change(db,
                  "INSERT INTO task_files SELECT ?2, path, blob_id FROM task_files"
                  " WHERE task_id = ?1",
                  id, INT(copy));
    }
    return copy
               ? run
               : fault(error, FAULT_INPUT,
                       "nothing to check: run %" G_GINT64_FORMAT " has no FAIL or ERROR", original);
}

bool runs_check_room(Db *db, guint32 uid, GError **error)
{
    gint64 quota =
        db_int(db, "SELECT quota_bytes FROM users WHERE uid = ?1 AND stored_bytes > quota_bytes",
               INT(uid));
    return !quota || fault(error, FAULT_LIMIT,
                           "this would exceed your quota of %d MB of stored runs; ask the staff to "
                           "prune old ones or to raise limits.user.stored_mb",
                           (int)(quota / MIB));
}

bool runs_check_queue(Db *db, guint32 uid, GError **error)
{
    int quota = db_int(
        db, "SELECT quota_jobs FROM users WHERE uid = ?1 AND queued_jobs > quota_jobs", INT(uid));
    return !quota || fault(error, FAULT_LIMIT,
                           "this would exceed your quota of %d queued jobs; wait for your runs to "
                           "finish, cancel some, or submit fewer files",
                           quota);
}

/* The label and the token are indexed, and the options are part of every job. */
static bool check_settings(Db *db, gint64 run, GError **error)
{
    if (db_int(db,
               "SELECT max(ifnull(length(label), 0), ifnull(length(token), 0)) FROM runs"
               " WHERE id = ?1",
               INT(run)) > LABEL_MAX_CHARACTERS)
        return fault(error, FAULT_LIMIT, "a label or token may have at most %d characters",
                     LABEL_MAX_CHARACTERS);
    return db_int(db, "SELECT length(options) FROM runs WHERE id = ?1", INT(run)) <=
               OPTIONS_MAX_BYTES ||
           fault(error, FAULT_LIMIT, "a run's options may have at most %d bytes",
                 OPTIONS_MAX_BYTES);
}

bool runs_admit(Db *db, gint64 run, const Caller *owner, const Config *config, GError **error)
{
    if (!check_settings(db, run, error))
        return false;
    /* Shared blobs are charged in full, or the quota would tell what others have submitted. */
    db_change(db,
              "UPDATE runs SET (tasks, pending, stored_bytes) = ("
              "  SELECT count(*), count(*), length(runs.options) + ifnull(length(runs.label), 0) +"
              "    ?2 + total(?2 + length(name) + length(spec) + (SELECT total(length(path) + "
              "length(data))"
              "      FROM task_files JOIN blobs ON blobs.id = blob_id WHERE task_id = tasks.id))"
              "  FROM tasks WHERE run_id = ?1) WHERE id = ?1",
              INT(run), INT(ROW_BYTES));
    if (!db_int(db, "SELECT tasks FROM runs WHERE id = ?1", INT(run)))
        return fault(error, FAULT_INPUT, "nothing to check");
    if (db_int(db,
               "SELECT count(*) FROM runs INDEXED BY runs_unfinished"
               " WHERE uid = ?1 AND finished_at IS NULL",
               INT(owner->uid)) > MOST_UNFINISHED_RUNS)
        return fault(error, FAULT_LIMIT,
                     "you have %d unfinished runs; wait for some, or submit more files in each",
                     MOST_UNFINISHED_RUNS);
    db_change(db, "UPDATE users SET quota_bytes = ?2, quota_jobs = ?3 WHERE uid = ?1",
              INT(owner->uid), db_id(owner->staff ? 0 : config->quotas.stored_mb * MIB),
              INT(config->quotas.queued_jobs));
    return runs_check_queue(db, owner->uid, error) && runs_check_room(db, owner->uid, error);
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
        run = db_int(db,
                     "SELECT id FROM runs INDEXED BY runs_by_user"
                     " WHERE uid = ?1 AND outcome != 'pruned' ORDER BY id DESC",
                     INT(caller->uid));
        return run ? run : fault(error, FAULT_INPUT, "you have no runs yet");
    }
    if (!cJSON_IsNumber(name))
        return fault(error, FAULT_INPUT, "a run is named by its number, or by \"last\"");
    run =
        db_int(db, "SELECT id FROM runs WHERE id = ?1 AND (?2 OR uid = ?3) AND outcome != 'pruned'",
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
    g_autoptr(DbCursor) result =
        db_select(db,
                  "UPDATE results SET status = 'ERROR', kind = 'cancelled',"
                  "  detail = 'the run was cancelled' WHERE run_id = ?1 AND status IS NULL"
                  " RETURNING task_id, slot",
                  INT(run));
    while (db_next(db, result))
        catalog_note(db, run, sqlite3_column_int64(result, 0), sqlite3_column_int(result, 1));
    return true;
}

void runs_set_priority(Db *db, gint64 run, int priority)
{
    db_change(db, "UPDATE runs SET priority = ?2 WHERE id = ?1", INT(run), INT(priority));
}
