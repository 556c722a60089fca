#include "store/grading/results.h"

#include "spind/blob.h"
#include "spind/formats.h"
#include "store/queue.h"
#include "store/run_pages.h"

#include <string.h>

#define LARGEST_SOURCE (256 << 10)

/* Most evidence is of no interest, and a counterexample can be long: `word` must be in it. */
static cJSON *load_evidence(Db *db, gint64 run, gint64 task, const cJSON *result, const char *word)
{
    g_autoptr(GBytes) blob = run_pages_evidence(db, run, task, json_int(result, "slot", 0));
    g_autoptr(GBytes) content = blob ? blob_unpack(blob, NULL) : NULL;
    const char *text = content ? g_bytes_get_data(content, NULL) : NULL;
    g_autoptr(cJSON) all = text && strstr(text, word) ? cJSON_Parse(text) : NULL;
    return cJSON_DetachItemFromArray(all, json_int(result, "index", 0));
}

static cJSON *own_paths(Db *db, gint64 task)
{
    return db_value(db,
                    "SELECT iif(spec ->> 'grading' = 'answer', json_array(spec ->> 'entry'),"
                    " spec -> 'own') FROM tasks WHERE id = ?1",
                    INT(task));
}

static bool is_own_error(Db *db, gint64 task, const cJSON *result)
{
    g_autoptr(cJSON) own = own_paths(db, task);
    const char *file = json_text(json_get(result, "evidence"), "file");
    json_each (path, own)
        /* TLC finds a value of the wrong shape wherever that value is next used. */
        if (g_strcmp0(file, path->valuestring) == 0)
            return !json_is(result, "kind", "runtime") || !format_is(file, LANGUAGE_TLA);
    return !own;
}

cJSON *results_of_task(Db *db, gint64 run, gint64 task, bool with_evidence)
{
    cJSON *results =
        db_rows(db,
                "SELECT test, status, expected AS \"expected:flag\", kind, detail, slot,"
                " " RESULT_PART " AS \"index\""
                " FROM results WHERE run_id = ?1 AND task_id = ?2 ORDER BY slot",
                INT(run), INT(task));
    json_each (result, results) {
        bool erred = json_is(result, "status", "ERROR");
        const cJSON *evidence = json_set(
            result, "evidence",
            load_evidence(db, run, task, result, with_evidence || erred ? "" : "\"suspect\""));
        /* In format 1 the suspicions were not told apart from other notes. */
        if (json_flag(evidence, "suspect"))
            json_set_copy(
                result, "suspicions",
                json_get(evidence, json_get(evidence, "suspicions") ? "suspicions" : "notes"));
        if (erred)
            json_set_flag(result, "own", is_own_error(db, task, result));
    }
    return results;
}

cJSON *results_source(Db *db, gint64 task, const char *path)
{
    g_autoptr(DbCursor) file =
        db_select(db,
                  "SELECT data FROM task_files JOIN blobs ON id = blob_id"
                  " WHERE task_id = ?1 AND path = ?2 AND size BETWEEN 1 AND ?3",
                  INT(task), TEXT(path), INT(LARGEST_SOURCE));
    g_autoptr(GBytes) blob = db_next(db, file) ? db_bytes(file, 0) : NULL;
    g_autoptr(GBytes) content = blob ? blob_unpack(blob, NULL) : NULL;
    g_autofree char *text = content ? g_utf8_make_valid(g_bytes_get_data(content, NULL), -1) : NULL;
    return text ? cJSON_CreateString(text) : NULL;
}

static void add_source(Db *db, gint64 task, const char *path, cJSON *mark)
{
    cJSON *sources = json_get(mark, "sources");
    cJSON *text = path && !json_get(sources, path) ? results_source(db, task, path) : NULL;
    if (text)
        json_set(sources ? sources : json_set_object(mark, "sources"), path, text);
}

static void add_place(Db *db, gint64 task, const cJSON *results, cJSON *mark)
{
    const cJSON *evidence = NULL;
    json_each (result, results)
        if (!evidence && json_is(result, "detail", json_text(mark, "detail")))
            evidence = json_get(result, "evidence");
    const char *file = json_get(evidence, "line")
                           ? json_text(evidence, "file")
                           : cJSON_GetStringValue(json_first(json_get(mark, "own")));
    cJSON *place = json_set_object(mark, "place");
    json_set_text(place, "file", file);
    json_set_copy(place, "line", json_get(evidence, "line"));
    json_set_copy(place, "column", json_get(evidence, "column"));
    add_source(db, task, file, mark);
}

void results_explain(Db *db, gint64 run, cJSON *mark)
{
    gint64 task = json_int(mark, "task_id", 0);
    bool invalid = json_is(mark, "problem", "invalid"), failed = false;
    json_each (test, json_get(mark, "tests"))
        failed |= !json_is(test, "status", "PASS");
    if (!task || (!invalid && !failed))
        return;
    json_set(mark, "own", own_paths(db, task));
    g_autoptr(cJSON) results = results_of_task(db, run, task, true);
    if (invalid) {
        add_place(db, task, results, mark);
        return;
    }
    cJSON *result = json_first(results);
    for (cJSON *test = json_first(json_get(mark, "tests")); test && result;
         test = test->next, result = result->next) {
        if (json_is(test, "status", "PASS"))
            continue;
        const cJSON *evidence =
            json_set(test, "evidence", cJSON_DetachItemFromObjectCaseSensitive(result, "evidence"));
        json_each (step, json_get(json_get(evidence, "counterexample"), "steps"))
            add_source(db, task, json_text(step, "file"), mark);
    }
}
