#include "store/runs.h"

#include "spind/fault.h"
#include "store/blobs.h"
#include "store/catalog.h"

#include <string.h>

#define WIND_UP_TASKS 512
#define VISIBLE "outcome NOT IN ('arriving', 'pruned')"

gint64 runs_add_task(Db *db, gint64 run, const char *name, const cJSON *spec)
{
    return db_insert(db, "INSERT INTO tasks (run_id, name, spec) VALUES (?1, ?2, ?3)", INT(run),
                     TEXT(name), JSON(spec));
}

void runs_add_file(Db *db, gint64 task, const char *path, gint64 blob)
{
    db_change(db, "REPLACE INTO task_files VALUES (?1, ?2, ?3)", INT(task), TEXT(path), INT(blob));
}

void runs_add_text(Db *db, gint64 task, const char *path, const char *text)
{
    g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));
    g_autoptr(GBytes) blob = blob_pack(content);
    runs_add_file(db, task, path, blobs_put(db, blob));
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
                     " WHERE uid = ?1 AND " VISIBLE " ORDER BY id DESC",
                     INT(caller->uid));
        return run ? run : fault(error, FAULT_MISSING, "you have no runs yet");
    }
    if (!cJSON_IsNumber(name))
        return fault(error, FAULT_INPUT, "a run is named by its number, or by \"last\"");
    run = db_int(db, "SELECT id FROM runs WHERE id = ?1 AND (?2 OR uid = ?3) AND " VISIBLE,
                 REAL(name->valuedouble), INT(caller->staff), INT(caller->uid));
    return run ? run
               : fault(error, FAULT_MISSING, "there is no run %.0f%s", name->valuedouble,
                       caller->staff ? "" : " of yours");
}

void runs_mark_started(Db *db, gint64 run)
{
    db_change(db, "UPDATE runs SET state = 'running' WHERE id = ?1 AND state = 'queued'", INT(run));
}

bool runs_cancel(Db *db, gint64 run)
{
    return db_change(db,
                     "UPDATE runs SET state = 'cancelled'"
                     " WHERE id = ?1 AND state IN ('queued', 'running')",
                     INT(run));
}

/* Returns how many results it has decided. */
static int cancel_tasks(Db *db, gint64 run, gint64 after, gint64 last)
{
    db_change(db,
              "INSERT INTO results (run_id, task_id, slot) SELECT run_id, id, 0 FROM tasks"
              " WHERE run_id = ?1 AND id > ?2 AND id <= ?3 AND NOT opened",
              INT(run), INT(after), INT(last));
    db_change(
        db, "UPDATE tasks SET opened = 1 WHERE run_id = ?1 AND id > ?2 AND id <= ?3 AND NOT opened",
        INT(run), INT(after), INT(last));
    g_autoptr(DbCursor) result = db_select(
        db,
        "UPDATE results SET status = 'ERROR', kind = 'cancelled', detail = 'the run was cancelled'"
        " WHERE run_id = ?1 AND task_id > ?2 AND task_id <= ?3 AND status IS NULL"
        " RETURNING task_id, slot",
        INT(run), INT(after), INT(last));
    int count = 0;
    for (; db_next(db, result); count++)
        catalog_note(db, run, sqlite3_column_int64(result, 0), sqlite3_column_int(result, 1));
    return count;
}

static bool is_unfinished(Db *db, gint64 run)
{
    return db_int(db, "SELECT finished_at IS NULL FROM runs WHERE id = ?1", INT(run));
}

bool runs_wind_up(Db *db, gint64 run, gint64 *after)
{
    if (!is_unfinished(db, run))
        return false;
    gint64 last = db_int(db,
                         "SELECT max(id) FROM (SELECT id FROM tasks WHERE run_id = ?1 AND id > ?2"
                         " ORDER BY id LIMIT ?3)",
                         INT(run), INT(*after), INT(WIND_UP_TASKS));
    int count = cancel_tasks(db, run, *after, last);
    *after = last;
    db_change(db,
              "UPDATE runs SET error = error + ?2, pending = pending - ?2,"
              "  finished_at = iif(?3 AND pending > ?2, NULL, datetime()) WHERE id = ?1",
              INT(run), INT(count), INT(last));
    return is_unfinished(db, run);
}

void runs_set_priority(Db *db, gint64 run, int priority)
{
    db_change(db, "UPDATE runs SET priority = ?2 WHERE id = ?1", INT(run), INT(priority));
}
