#include "store/queue.h"

#include "store/outcomes.h"
#include "store/runs.h"

#include <string.h>

/* Reading more than this cannot be quick. */
#define QUICK_INPUT_BYTES (4 * MIB)
/* One call looks at this much work, or changes about this many rows. */
#define BATCH_ITEMS 256
#define BATCH_CHANGES 4096

/* A task's name matters to a worker only for --test; without it, equal files are equal work. */
#define SPEC_FOR_WORKER                                                                            \
    "json_remove(iif(options ->> 'test' IS NULL, spec, json_set(spec, '$.name', tasks.name)),"     \
    " '$.left_out')"
#define CHECK_FOR_WORKER "json_remove(check_spec, '$.member')"
#define OPENING G_STRINGIFY(SLOT_OPEN)
#define FILES_FOR_WORKER                                                                           \
    " FROM tasks JOIN task_files ON task_id = tasks.id JOIN blobs ON blobs.id = blob_id"           \
    " WHERE tasks.id = ?1 AND (?2 = " OPENING " OR path IS NOT spent_file) ORDER BY path"

GArray *pending_list_new(void)
{
    return g_array_new(false, false, sizeof(Pending));
}

/* With the length first, no two lists of fields give the same bytes. */
static void hash_column(GChecksum *checksum, DbCursor *cursor, int column)
{
    const guchar *data = sqlite3_column_blob(cursor, column);
    int size = sqlite3_column_bytes(cursor, column);
    g_checksum_update(checksum, (const guchar *)&size, sizeof size);
    g_checksum_update(checksum, data, size);
}

/* Fills in all but the run, the task and the slot. False if the run has ended. */
static bool describe(Db *db, Pending *pending)
{
    enum { UID, OPTIONS, SPEC, CHECK, PRIORITY, NO_CACHE, IS_LONG };
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(DbCursor) task = db_select(
        db,
        "SELECT uid, options, " SPEC_FOR_WORKER ", " CHECK_FOR_WORKER ", priority, no_cache,"
        "  check_spec ->> 'long' FROM tasks JOIN runs ON runs.id = tasks.run_id"
        " LEFT JOIN results ON results.run_id = runs.id AND task_id = ?1 AND slot = ?2"
        " WHERE tasks.id = ?1 AND finished_at IS NULL",
        INT(pending->task), INT(pending->slot));
    if (!db_next(db, task))
        return false;
    pending->unseen = false;
    pending->uid = sqlite3_column_int64(task, UID);
    pending->priority = sqlite3_column_int(task, PRIORITY);
    pending->no_cache = sqlite3_column_int(task, NO_CACHE);
    for (int column = UID; column <= CHECK; column++)
        hash_column(checksum, task, column);

    gint64 input_bytes = 0;
    g_autoptr(DbCursor) file = db_select(db, "SELECT path, hash, size" FILES_FOR_WORKER,
                                         INT(pending->task), INT(pending->slot));
    while (db_next(db, file)) {
        hash_column(checksum, file, 0);
        hash_column(checksum, file, 1);
        input_bytes += sqlite3_column_int64(file, 2);
    }
    pending->is_long = sqlite3_column_int(task, IS_LONG) || input_bytes > QUICK_INPUT_BYTES;
    g_checksum_get_digest(checksum, pending->key, &(size_t){HASH_SIZE});
    return true;
}

static cJSON *find_cached(Db *db, const Pending *pending)
{
    return db_row(db,
                  "SELECT jobs.id, reply AS \"reply:json\" FROM jobs"
                  " JOIN toolsets ON toolsets.id = toolset_id"
                  " WHERE key = ?1 AND +tools IN (SELECT tools FROM live_toolsets)"
                  " ORDER BY jobs.id DESC LIMIT 1",
                  BYTES(pending->key, HASH_SIZE));
}

static void look_up(Db *db, Pending *item, GArray *pending)
{
    g_autoptr(cJSON) cached = item->no_cache ? NULL : find_cached(db, item);
    if (cached && runs_check_room(db, item->uid, NULL))
        outcomes_apply(db, item, json_int(cached, "id", 0), json_get(cached, "reply"), pending);
    else
        g_array_append_val(pending, *item);
}

guint queue_look_up(Db *db, const Pending *unseen, guint count, GArray *pending)
{
    gint64 enough = sqlite3_total_changes64(db_handle(db)) + BATCH_CHANGES;
    guint seen = 0;
    while (seen < MIN(count, BATCH_ITEMS) && sqlite3_total_changes64(db_handle(db)) < enough) {
        Pending item = unseen[seen++];
        if (!describe(db, &item))
            return count;
        look_up(db, &item, pending);
    }
    return seen;
}

/* Reads a cursor over (run, task, slot) to its end first, since a cache hit changes its rows, and
 * may take a grading to its next phase, which needs the cursor again. */
static void collect(Db *db, DbCursor *cursor, GArray *pending)
{
    g_autoptr(GArray) found = pending_list_new();
    while (db_next(db, cursor)) {
        Pending item = {sqlite3_column_int64(cursor, 0), sqlite3_column_int64(cursor, 1),
                        .slot = sqlite3_column_int(cursor, 2)};
        g_array_append_val(found, item);
    }
    sqlite3_reset(cursor);
    guint seen = queue_look_up(db, (Pending *)found->data, found->len, pending);
    if (seen == found->len)
        return;
    /* The rest differs from this one only in its task and slot, as far as the dispatcher cares. */
    Pending rest = g_array_index(found, Pending, seen);
    describe(db, &rest);
    rest.unseen = true;
    for (guint i = seen; i < found->len; i++) {
        rest.task = g_array_index(found, Pending, i).task;
        rest.slot = g_array_index(found, Pending, i).slot;
        g_array_append_val(pending, rest);
    }
}

void queue_collect_checks(Db *db, gint64 run, gint64 task, GArray *pending)
{
    g_autoptr(DbCursor) cursor = db_select(db,
                                           "SELECT run_id, task_id, slot FROM results WHERE run_id "
                                           "= ?1 AND task_id = ?2 AND status IS NULL ORDER BY slot",
                                           INT(run), INT(task));
    collect(db, cursor, pending);
}

void queue_collect(Db *db, gint64 run, GArray *pending)
{
    g_autoptr(DbCursor) cursor =
        db_select(db,
                  "SELECT run_id, task_id, slot FROM results WHERE run_id = ?1 AND status IS NULL"
                  " UNION ALL SELECT run_id, id, ?2 FROM tasks WHERE run_id = ?1 AND NOT opened",
                  INT(run), INT(SLOT_OPEN));
    collect(db, cursor, pending);
}

void queue_recover(Db *db, GArray *pending)
{
    g_autoptr(cJSON) runs = db_rows(db, "SELECT id, state FROM runs INDEXED BY runs_unfinished"
                                        " WHERE finished_at IS NULL AND outcome != 'arriving'");
    json_each (row, runs) {
        gint64 run = json_int(row, "id", 0), after = 0;
        while (json_is(row, "state", "cancelled") && runs_wind_up(db, run, &after))
            continue;
        queue_collect(db, run, pending);
    }
}

void queue_announce_tools(Db *db, const char *host, const char *tools)
{
    db_change(db, "REPLACE INTO live_toolsets VALUES (?1, ?2)", TEXT(host), TEXT(tools));
}

static void set_raw(cJSON *head, const char *key, const char *json)
{
    if (json)
        json_set(head, key, cJSON_CreateRaw(json));
}

static Message *load(Db *db, const char *type, gint64 task, int slot)
{
    g_autoptr(DbCursor) row =
        db_select(db,
                  "SELECT " SPEC_FOR_WORKER ", options, " CHECK_FOR_WORKER ", uid"
                  " FROM tasks JOIN runs ON runs.id = tasks.run_id"
                  " LEFT JOIN results ON results.run_id = runs.id AND task_id = ?1 AND slot = ?2"
                  " WHERE tasks.id = ?1",
                  INT(task), INT(slot));
    if (!db_next(db, row))
        return NULL;
    Message *job = message_new(type);
    set_raw(job->head, "spec", db_text(row, 0));
    set_raw(job->head, "options", db_text(row, 1));
    set_raw(job->head, "check", db_text(row, 2));
    set_raw(job->head, "uid", db_text(row, 3));
    g_autoptr(DbCursor) files = db_select(db, "SELECT path, data" FILES_FOR_WORKER, INT(task),
                                          INT(strcmp(type, "export") == 0 ? SLOT_OPEN : slot));
    json_set(job->head, "files", blobs_attach(db, files, job));
    return job;
}

Message *queue_load_job(Db *db, const Pending *pending)
{
    return load(db, "job", pending->task, pending->slot);
}

Message *queue_load_export(Db *db, gint64 run, gint64 task, int slot)
{
    g_autoptr(cJSON) result = db_row(
        db,
        "SELECT test, job_id AS job, iif(check_spec IS NULL OR check_spec -> 'member' NOTNULL,"
        " " RESULT_PART " || '/', '') AS folder FROM results WHERE"
        " run_id = ?1 AND task_id = ?2 AND slot = ?3 AND status NOTNULL AND test NOTNULL",
        INT(run), INT(task), INT(slot));
    Message *job = result ? load(db, "export", task, slot) : NULL;
    if (!job)
        return NULL;
    g_autoptr(DbCursor) stored = db_select(
        db,
        "SELECT substr(name, length(?2) + 1), data FROM artifacts JOIN blobs ON blobs.id = blob_id"
        " WHERE job_id = ?1 AND name GLOB ?2 || '*'",
        INT(json_int(result, "job", 0)), TEXT(json_text(result, "folder")));
    json_set(job->head, "stored", blobs_attach(db, stored, job));
    json_set_copy(job->head, "test", json_get(result, "test"));
    return job;
}
