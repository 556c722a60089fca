#include "store/outcomes.h"

#include "store/catalog.h"
#include "store/grading/gradings.h"
#include "store/runs.h"

#include <string.h>

#define ROW_BYTES 40 /* charged for each result, besides its text */

typedef struct {
    gint64 pass, fail, error, pending, bytes;
} Tally;

static bool is_error(const cJSON *verdict, bool (*matches)(const cJSON *error))
{
    return json_get(verdict, "kind") && !json_get(verdict, "actual") &&
           (!matches || matches(verdict));
}

const cJSON *outcomes_find_error(const cJSON *reply, bool (*matches)(const cJSON *error))
{
    /* A task's info holds an error when the task has tests but could not be fully judged. */
    const cJSON *places[] = {json_get(reply, "error"), json_get(reply, "verdict"),
                             json_get(json_get(reply, "info"), "error")};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (is_error(places[i], matches))
            return places[i];
    json_each (test, json_get(reply, "tests"))
        if (is_error(test, matches))
            return test;
    return NULL;
}

static gint64 toolset_id(Db *db, const char *tools)
{
    gint64 id = db_int(db, "SELECT id FROM toolsets WHERE tools = ?1", TEXT(tools));
    return id || !tools ? id
                        : db_insert(db, "INSERT INTO toolsets (tools) VALUES (?1)", TEXT(tools));
}

static void store_stages(Db *db, gint64 job, const cJSON *stages)
{
    int position = 0;
    json_each (stage, stages)
        db_change(db, "INSERT INTO stages VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)",
                  INT(job), INT(position++), TEXT(json_text(stage, "stage")),
                  TEXT(json_text(stage, "command")), TEXT(json_text(stage, "ended_by")),
                  INT(json_int(stage, "exit", 0)), REAL(json_number(stage, "started_ms", 0)),
                  REAL(json_number(stage, "wall_ms", 0)), REAL(json_number(stage, "cpu_ms", 0)),
                  INT(json_int(stage, "peak_kb", 0)));
}

/* The part of a reply that outcomes_apply reads. It refers to the reply. */
static cJSON *reusable_part(const cJSON *reply)
{
    static const char *const KEYS[] = {"info", "spent_file", "tests", "verdict"};
    cJSON *part = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        cJSON_AddItemReferenceToObject(part, KEYS[i], json_get(reply, KEYS[i]));
    return part;
}

static void count_into_run(Db *db, gint64 run, const Tally *tally)
{
    db_change(db,
              "UPDATE runs SET pass = pass + ?2, fail = fail + ?3, error = error + ?4,"
              "  pending = pending + ?5, stored_bytes = stored_bytes + ?6,"
              "  state = iif(state = 'cancelled', state, iif(pending + ?5 > 0, 'running', 'done')),"
              "  finished_at = iif(pending + ?5 > 0, NULL, datetime())"
              " WHERE id = ?1 AND finished_at IS NULL",
              INT(run), INT(tally->pass), INT(tally->fail), INT(tally->error), INT(tally->pending),
              INT(tally->bytes));
}

gint64 outcomes_store(Db *db, const Pending *pending, const Outcome *outcome)
{
    const Message *reply = outcome->reply;
    bool reusable = !outcomes_find_error(reply->head, NULL);
    g_autoptr(cJSON) kept = reusable ? reusable_part(reply->head) : NULL;
    GBytes *evidence = message_blob(reply, json_get(reply->head, "evidence"));
    gint64 job =
        db_insert(db,
                  "INSERT INTO jobs (key, toolset_id, first_run, worker, reply,"
                  " evidence_id) VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
                  BYTES(reusable ? pending->key : NULL, HASH_SIZE),
                  db_id(toolset_id(db, outcome->tools)), INT(pending->run), TEXT(outcome->worker),
                  JSON(kept), db_id(evidence ? blobs_put(db, evidence) : 0));
    store_stages(db, job, outcome->stages);
    json_each (artifact, json_get(reply->head, "artifacts")) {
        GBytes *blob = message_blob(reply, artifact);
        if (blob)
            db_change(db, "INSERT INTO artifacts VALUES (?1, ?2, ?3)", INT(job),
                      TEXT(artifact->string), INT(blobs_put(db, blob)));
    }
    Tally tally = {0};
    for (guint i = 0; i < reply->blobs->len; i++)
        tally.bytes += g_bytes_get_size(reply->blobs->pdata[i]);
    if (tally.bytes)
        count_into_run(db, pending->run, &tally);
    return job;
}

static size_t length_of(const cJSON *object, const char *key)
{
    const char *text = json_text(object, key);
    return text ? strlen(text) : 0;
}

static size_t length_of_json(const cJSON *value)
{
    g_autofree char *text = json_print(value);
    return text ? strlen(text) : 0;
}

static const char *status_of(const cJSON *verdict, bool expected, Tally *tally)
{
    const cJSON *actual = json_get(verdict, "actual");
    tally->bytes += length_of(verdict, "detail");
    if (!cJSON_IsBool(actual)) {
        tally->error++;
        return "ERROR";
    }
    bool passed = cJSON_IsTrue(actual) == expected;
    tally->pass += passed;
    tally->fail += !passed;
    return passed ? "PASS" : "FAIL";
}

static void add_result(Db *db, const Pending *pending, int slot, gint64 job, const cJSON *test,
                       Tally *tally)
{
    const cJSON *check = json_get(test, "check");
    tally->pending += check != NULL;
    tally->bytes +=
        ROW_BYTES + length_of(test, "name") + length_of(test, "note") + length_of_json(check);
    db_change(db,
              "INSERT INTO results (run_id, task_id, slot, test, status, expected, actual, kind,"
              " detail, note, check_spec, job_id)"
              " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)",
              INT(pending->run), INT(pending->task), INT(slot), TEXT(json_text(test, "name")),
              TEXT(check ? NULL : status_of(test, json_flag(test, "expected"), tally)),
              db_flag(json_get(test, "expected")), db_flag(json_get(test, "actual")),
              TEXT(json_text(test, "kind")), TEXT(json_text(test, "detail")),
              TEXT(json_text(test, "note")), JSON(check), db_id(check ? 0 : job));
    if (!check)
        catalog_note(db, pending->run, pending->task, slot);
}

/* The set of the tests that count, or NULL if all do. */
static GHashTable *wanted_tests(Db *db, gint64 task)
{
    g_autoptr(DbCursor) name =
        db_select(db, "SELECT value FROM tasks, json_each(wanted) WHERE tasks.id = ?1", INT(task));
    GHashTable *names = NULL;
    while (db_next(db, name)) {
        if (!names)
            names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_add(names, g_strdup(db_text(name, 0)));
    }
    return names;
}

static void apply_opening(Db *db, const Pending *pending, gint64 job, const cJSON *reply,
                          GArray *more)
{
    if (!db_change(db,
                   "UPDATE tasks SET opened = 1, job_id = ?2, info = ?3, spent_file = ?4"
                   " WHERE id = ?1 AND run_id = ?5 AND NOT opened",
                   INT(pending->task), INT(job), JSON(json_get(reply, "info")),
                   TEXT(json_text(reply, "spent_file")), INT(pending->run)))
        return;
    Tally tally = {.pending = -1, .bytes = length_of_json(json_get(reply, "info"))};
    int slot = 0;
    if (json_get(reply, "error"))
        add_result(db, pending, slot++, job, json_get(reply, "error"), &tally);
    g_autoptr(GHashTable) wanted = wanted_tests(db, pending->task);
    json_each (test, json_get(reply, "tests")) {
        if (!wanted || g_hash_table_contains(wanted, json_text_or_empty(test, "name")))
            add_result(db, pending, slot, job, test, &tally);
        slot++;
    }
    /* The catalog repeats the task's name for each test. */
    tally.bytes +=
        slot * db_int(db, "SELECT length(name) FROM tasks WHERE id = ?1", INT(pending->task));
    count_into_run(db, pending->run, &tally);
    if (tally.pending >= 0)
        queue_collect_checks(db, pending->run, pending->task, more);
}

#define THIS_RESULT " WHERE run_id = ?1 AND task_id = ?2 AND slot = ?3 AND status IS NULL"

/* A shared check gives a test that it cannot decide another check. */
static void hand_on(Db *db, const Pending *pending, const cJSON *check, GArray *more)
{
    if (db_change(db, "UPDATE results SET check_spec = ?4" THIS_RESULT, INT(pending->run),
                  INT(pending->task), INT(pending->slot), JSON(check)))
        queue_look_up(db, pending, 1, more);
}

static void apply_check(Db *db, const Pending *pending, gint64 job, const cJSON *reply,
                        GArray *more)
{
    g_autoptr(cJSON) result =
        db_row(db, "SELECT expected, " RESULT_PART " AS part FROM results" THIS_RESULT,
               INT(pending->run), INT(pending->task), INT(pending->slot));
    const cJSON *verdict =
        json_get(reply, "tests")
            ? cJSON_GetArrayItem(json_get(reply, "tests"), (int)json_int(result, "part", 0))
            : json_get(reply, json_get(reply, "error") ? "error" : "verdict");
    if (json_get(verdict, "check")) {
        hand_on(db, pending, json_get(verdict, "check"), more);
        return;
    }
    bool expected = json_int(result, "expected", 0);
    Tally tally = {.pending = -1};
    if (db_change(db,
                  "UPDATE results SET status = ?4, actual = ?5, kind = ?6, detail = ?7,"
                  " job_id = ?8" THIS_RESULT,
                  INT(pending->run), INT(pending->task), INT(pending->slot),
                  TEXT(status_of(verdict, expected, &tally)), db_flag(json_get(verdict, "actual")),
                  TEXT(json_text(verdict, "kind")), TEXT(json_text(verdict, "detail")), INT(job))) {
        catalog_note(db, pending->run, pending->task, pending->slot);
        count_into_run(db, pending->run, &tally);
    }
}

static bool adds_jobs(const cJSON *reply)
{
    json_each (test, json_get(reply, "tests"))
        if (json_get(test, "check"))
            return true;
    return false;
}

void outcomes_apply(Db *db, const Pending *pending, gint64 job, const cJSON *reply, GArray *more)
{
    g_autoptr(GError) full = NULL;
    g_autoptr(Message) refusal = adds_jobs(reply) && !runs_check_queue(db, pending->uid, &full)
                                     ? message_new_error(full)
                                     : NULL;
    if (pending->slot == SLOT_OPEN)
        apply_opening(db, pending, job, refusal ? refusal->head : reply, more);
    else
        apply_check(db, pending, job, reply, more);
    gradings_go_on(db, pending->run, pending->task, more);
}
