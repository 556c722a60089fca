#include "store/arrival.h"

#include "spind/fault.h"
#include "state_folder.h"
#include "store/blobs.h"
#include "store/runs.h"

#include <string.h>

#define STEP_TASKS 512
#define TASK_MAX_BYTES (256 * MIB) /* all of a task's files, unpacked */
#define MOST_UNFINISHED_RUNS 10000 /* of one user: the scheduler compares them at every turn */
#define NAME_MAX_BYTES 4096
#define LABEL_MAX_CHARACTERS 200
#define OPTIONS_MAX_BYTES 8192
#define SPARE_BYTES (12 * MIB) /* for a full log, its copy in the database, and a prune */
#define ROW_BYTES 100          /* charged for a run and for each of its tasks, besides their text */

void arrival_clear(Arrival *arrival)
{
    g_clear_pointer(&arrival->upload, message_free);
    g_clear_pointer(&arrival->blobs, g_free);
}

static void create_run(Db *db, Arrival *arrival, const cJSON *settings)
{
    const Caller *owner = arrival->owner;
    const cJSON *options = json_get(settings, "options");
    db_change(db,
              "INSERT INTO users (uid, name) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2",
              INT(owner->uid), TEXT(owner->name));
    arrival->run = db_insert(db,
                             "INSERT INTO runs (uid, label, options, no_cache, outcome)"
                             " VALUES (?1, ?2, coalesce(?3, '{}'), ?4, 'arriving')",
                             INT(owner->uid), TEXT(json_text(settings, "label")),
                             JSON(cJSON_IsObject(options) ? options : NULL),
                             INT(json_flag(settings, "no_cache")));
}

/* The label and the token are indexed, and the options are part of every job. */
static bool check_settings(const cJSON *settings, GError **error)
{
    g_autofree char *options = json_print(json_get(settings, "options"));
    if (g_utf8_strlen(json_text_or_empty(settings, "label"), -1) > LABEL_MAX_CHARACTERS ||
        g_utf8_strlen(json_text_or_empty(settings, "token"), -1) > LABEL_MAX_CHARACTERS)
        return fault(error, FAULT_LIMIT, "a label or token may have at most %d characters",
                     LABEL_MAX_CHARACTERS);
    return !options || g_utf8_strlen(options, -1) <= OPTIONS_MAX_BYTES ||
           fault(error, FAULT_LIMIT, "a run's options may have at most %d bytes",
                 OPTIONS_MAX_BYTES);
}

bool arrival_begin(Db *db, Arrival *arrival, const cJSON *settings, GError **error)
{
    if (!arrival->run && check_settings(settings, error))
        create_run(db, arrival, settings);
    return arrival->run;
}

/* Shared blobs are charged in full, or the quota would tell what others have submitted. */
static bool charge(Db *db, Arrival *arrival, GError **error)
{
    const Caller *owner = arrival->owner;
    db_change(db,
              "UPDATE runs SET (tasks, pending, stored_bytes) = ("
              "  SELECT iif(?3, runs.tasks, 0) + count(*), iif(?3, runs.tasks, 0) + count(*),"
              "    iif(?3, stored_bytes, ?2 + length(options) + ifnull(length(label), 0)) +"
              "    total(?2 + length(name) + length(spec) + ("
              "      SELECT total(length(path) + length(data))"
              "      FROM task_files JOIN blobs ON blobs.id = blob_id WHERE task_id = tasks.id))"
              "  FROM tasks WHERE run_id = ?1 AND tasks.id > ?3) WHERE id = ?1",
              INT(arrival->run), INT(ROW_BYTES), INT(arrival->charged));
    arrival->charged = db_int(db, "SELECT max(id) FROM tasks WHERE run_id = ?1", INT(arrival->run));
    db_change(db, "UPDATE users SET quota_bytes = ?2, quota_jobs = ?3 WHERE uid = ?1",
              INT(owner->uid), db_id(owner->staff ? 0 : arrival->config->quotas.stored_mb * MIB),
              INT(arrival->config->quotas.queued_jobs));
    return runs_check_queue(db, owner->uid, error) && runs_check_room(db, owner->uid, error);
}

static bool add_task(Db *db, gint64 run, const Message *message, const cJSON *source, gint64 *blobs,
                     GError **error)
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
        if (!blobs[file->valueint])
            blobs[file->valueint] = blobs_put(db, blob);
        runs_add_file(db, task, file->string, blobs[file->valueint]);
    }
    return true;
}

bool arrival_add(Db *db, Arrival *arrival, const Message *message, GError **error)
{
    g_autofree gint64 *blobs = g_new0(gint64, message->blobs->len + 1);
    json_each (task, json_get(message->head, "tasks"))
        if (!add_task(db, arrival->run, message, task, blobs, error))
            return false;
    return true;
}

/* Taking back earlier steps needs room too, so they must not fill the disk. A step's bytes are
 * written twice, first to the log. */
static bool check_disk(Db *db, gint64 bytes, GError **error)
{
    const char *path = sqlite3_db_filename(db_handle(db), "main");
    return state_folder_room(path) >= 2 * bytes + SPARE_BYTES ||
           fault(error, FAULT_UNAVAILABLE, "spind's disk is too full for a run of this size");
}

bool arrival_add_some(Db *db, Arrival *arrival, const GPtrArray *frames, bool *more, GError **error)
{
    if (!arrival->task && arrival->uploads_read == frames->len)
        return true;
    if (!arrival->task) {
        arrival_clear(arrival);
        GBytes *frame = frames->pdata[arrival->uploads_read++];
        if (!check_disk(db, g_bytes_get_size(frame), error) ||
            !(arrival->upload = message_decode(frame, error)))
            return false;
        arrival->task = json_first(json_get(arrival->upload->head, "tasks"));
        arrival->blobs = g_new0(gint64, arrival->upload->blobs->len + 1);
    }
    for (int count = 0; arrival->task && count < STEP_TASKS; count++) {
        if (!add_task(db, arrival->run, arrival->upload, arrival->task, arrival->blobs, error))
            return false;
        arrival->task = arrival->task->next;
    }
    *more = true;
    return charge(db, arrival, error);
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

/* Returns how many. An ERROR about a whole file names no test, and stands for all that were wanted.
 */
static int copy_tasks(Db *db, Arrival *arrival, gint64 original, bool only_failed)
{
    g_autoptr(DbCursor) task = db_select(
        db,
        only_failed ? "SELECT task_id, iif(count(test) = count(*), json_group_array(test), NULL)"
                      " FROM results WHERE run_id = ?1 AND task_id > ?2 AND status != 'PASS'"
                      " GROUP BY 1 ORDER BY 1"
                    : "SELECT id, NULL FROM tasks WHERE run_id = ?1 AND id > ?2 ORDER BY id",
        INT(original), INT(arrival->copied));
    int count = 0;
    for (; count < STEP_TASKS && db_next(db, task); count++) {
        arrival->copied = sqlite3_column_int64(task, 0);
        gint64 copy =
            db_insert(db,
                      "INSERT INTO tasks (run_id, name, spec, wanted)"
                      " SELECT ?2, name, spec, ifnull(?3, wanted) FROM tasks WHERE id = ?1",
                      INT(arrival->copied), INT(arrival->run), TEXT(db_text(task, 1)));
        runs_share_files(db, copy, "", arrival->copied);
    }
    return count;
}

bool arrival_repeat_some(Db *db, Arrival *arrival, gint64 original, const cJSON *changes,
                         bool only_failed, bool *more, GError **error)
{
    if (db_int(db, "SELECT outcome = 'pruned' FROM runs WHERE id = ?1", INT(original)) ||
        !runs_first_task(db, original))
        return fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " has been pruned", original);
    if (only_failed && db_int(db, "SELECT pending FROM runs WHERE id = ?1", INT(original)))
        return fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " has not ended yet", original);
    g_autoptr(cJSON) settings = repeated_settings(db, original, changes);
    if (!arrival_begin(db, arrival, settings, error))
        return false;
    *more = copy_tasks(db, arrival, original, only_failed) == STEP_TASKS;
    if (!arrival->copied)
        return fault(error, FAULT_INPUT,
                     "nothing to check: run %" G_GINT64_FORMAT " has no FAIL or ERROR", original);
    return !*more || (check_disk(db, 0, error) && charge(db, arrival, error));
}

bool arrival_admit(Db *db, Arrival *arrival, const char *token, GError **error)
{
    if (!charge(db, arrival, error))
        return false;
    if (!arrival->charged)
        return fault(error, FAULT_INPUT, "nothing to check");
    if (db_int(db,
               "SELECT count(*) FROM runs INDEXED BY runs_unfinished"
               " WHERE uid = ?1 AND finished_at IS NULL",
               INT(arrival->owner->uid)) > MOST_UNFINISHED_RUNS)
        return fault(error, FAULT_LIMIT,
                     "you have %d unfinished runs; wait for some, or submit more files in each",
                     MOST_UNFINISHED_RUNS);
    db_change(db, "UPDATE runs SET outcome = 'open', token = ?2 WHERE id = ?1", INT(arrival->run),
              TEXT(token));
    return true;
}

void arrival_discard(Db *db, gint64 run)
{
    g_autoptr(cJSON) runs =
        db_rows(db, "SELECT id FROM runs WHERE outcome = 'arriving' AND ?1 IN (0, id)", INT(run));
    json_each (row, runs) {
        DbValue id = INT(json_int(row, "id", 0));
        db_change(
            db,
            "UPDATE runs SET pending = 0, stored_bytes = 0, finished_at = datetime() WHERE id = ?1",
            id);
        /* Ending it has given it an outcome. */
        db_change(db, "UPDATE runs SET outcome = 'pruned' WHERE id = ?1", id);
    }
}
