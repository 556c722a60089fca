#include "store/run_pages.h"

#include "store/queue.h"

#include <string.h>

#define PAGE " LIMIT 1000"
#define SELECT_TASKS "SELECT id, name, spec AS \"spec:json\", info AS \"info:json\" FROM tasks"
#define SELECT_RESULTS                                                                             \
    "SELECT task_id, slot, test, status, expected AS \"expected:flag\","                           \
    " actual AS \"actual:flag\", kind, detail, note, results.job_id AS job,"                       \
    " " RESULT_PART " AS evidence_index"

cJSON *run_pages_summary(Db *db, gint64 run)
{
    return db_row(db,
                  "SELECT id AS run, name AS user, label, state, priority, created_at, finished_at,"
                  " options AS \"options:json\", tasks, pending,"
                  " EXISTS (SELECT 1 FROM gradings"
                  " WHERE run_id = id AND purpose = 'grade') AS \"graded:flag\","
                  " json_object('pass', pass, 'fail', fail, 'error', error) AS \"counts:json\""
                  " FROM runs JOIN users USING (uid) WHERE id = ?1",
                  INT(run));
}

cJSON *run_pages_tasks(Db *db, gint64 run, const cJSON *after)
{
    return db_page(db, SELECT_TASKS " WHERE run_id = ?1 AND id > ?2 ORDER BY id" PAGE, INT(run),
                   INT(json_int(after, "id", 0)));
}

cJSON *run_pages_task(Db *db, gint64 run, gint64 task)
{
    return db_rows(db, SELECT_TASKS " WHERE run_id = ?1 AND id = ?2", INT(run), INT(task));
}

cJSON *run_pages_results(Db *db, gint64 run, const cJSON *after)
{
    return db_page(db,
                   SELECT_RESULTS " FROM results WHERE run_id = ?1 AND (task_id, slot) > (?2, ?3)"
                                  " AND status NOTNULL ORDER BY task_id, slot" PAGE,
                   INT(run), INT(json_int(after, "task_id", 0)), INT(json_int(after, "slot", 0)));
}

cJSON *run_pages_named_result(Db *db, gint64 run, const char *name)
{
    /* A task's name may hold slashes, but a test's may not. */
    g_autofree char *task = g_strndup(name, strrchr(name, '/') ? strrchr(name, '/') - name : 0);
    return db_rows(db,
                   SELECT_RESULTS " FROM tasks CROSS JOIN results"
                                  " ON results.run_id = tasks.run_id AND task_id = tasks.id"
                                  " WHERE tasks.run_id = ?1 AND name IN (?2, ?3)"
                                  " AND ?2 = name || ifnull('/' || test, '') AND status NOTNULL"
                                  " LIMIT 1",
                   INT(run), TEXT(name), TEXT(task));
}

cJSON *run_pages_stages(Db *db, gint64 run, const cJSON *after)
{
    return db_rows(db,
                   "WITH page AS (SELECT id, job_id FROM tasks WHERE run_id = ?1 AND id > ?2"
                   "   ORDER BY id LIMIT 250),"
                   " used AS (SELECT id AS task_id, job_id FROM page UNION"
                   "   SELECT task_id, results.job_id FROM page CROSS JOIN results"
                   "   ON run_id = ?1 AND task_id = page.id WHERE check_spec NOTNULL)"
                   "SELECT task_id, used.job_id AS job, first_run != ?1 AS \"cached:flag\", worker,"
                   " stage, command, ended_by, exit, started_ms, wall_ms, cpu_ms, peak_kb"
                   " FROM used LEFT JOIN jobs ON jobs.id = used.job_id"
                   " LEFT JOIN stages ON stages.job_id = jobs.id ORDER BY task_id, job, position",
                   INT(run), INT(json_int(after, "task_id", 0)));
}

GBytes *run_pages_evidence(Db *db, gint64 run, gint64 task, int slot)
{
    g_autoptr(DbCursor) cursor = db_select(db,
                                           "SELECT data FROM results JOIN jobs ON jobs.id = job_id"
                                           " JOIN blobs ON blobs.id = evidence_id"
                                           " WHERE run_id = ?1 AND task_id = ?2 AND slot = ?3",
                                           INT(run), INT(task), INT(slot));
    return db_next(db, cursor) ? db_bytes(cursor, 0) : NULL;
}

cJSON *run_pages_files(Db *db, gint64 run, gint64 task, Message *message)
{
    g_autoptr(DbCursor) cursor =
        db_select(db,
                  "SELECT path, data FROM tasks JOIN task_files ON task_id = tasks.id"
                  " JOIN blobs ON blobs.id = blob_id WHERE run_id = ?1 AND tasks.id = ?2",
                  INT(run), INT(task));
    return blobs_attach(db, cursor, message);
}
