#include "store/grading/trial.h"

#include "grading/terms.h"
#include "store/grading/results.h"
#include "store/grading/roll.h"
#include "store/runs.h"

static void add_task(Db *db, gint64 run, const cJSON *grading, int position, const cJSON *layout)
{
    g_autoptr(cJSON) exercise =
        db_row(db, "SELECT name FROM exercises WHERE run_id = ?1 AND position = ?2", INT(run),
               INT(position));
    bool model = json_text(layout, "model");
    g_autoptr(cJSON) spec = cJSON_CreateObject();
    json_set_copy(spec, "entry", json_get(layout, "entry"));
    json_set_text(spec, "grading",
                  model                                   ? "reference"
                  : json_is(grading, "purpose", "review") ? "review"
                                                          : "rubric");
    if (model) {
        json_set_flag(spec, "graded", true);
        json_set_copy(spec, "own", json_get(layout, "answers"));
        json_set_copy(spec, "templates", json_get(layout, "templates"));
    } else if (json_is(grading, "purpose", "publish")) {
        json_set_flag(spec, "whole", true);
    }
    gint64 task = runs_add_task(db, run, json_text(exercise, "name"), spec);
    json_each (path, json_get(layout, "all"))
        runs_share_file(db, task, path->valuestring, json_int(grading, "rubric_task", 0),
                        path->valuestring);
    json_each (path, model ? json_get(layout, "templates") : NULL)
        runs_share_file(db, task, path->valuestring, json_int(grading, "rubric_task", 0),
                        path->valuestring);
    db_change(db,
              "UPDATE exercises SET task_id = ?3, layout = ?4 WHERE run_id = ?1 AND position = ?2",
              INT(run), INT(position), INT(task), JSON(layout));
}

bool trial_begin(Db *db, gint64 run)
{
    g_autoptr(cJSON) grading =
        db_row(db,
               "SELECT purpose, rubric_task, info -> 'layouts' AS \"layouts:json\" FROM gradings"
               " JOIN tasks ON id = rubric_task WHERE gradings.run_id = ?1",
               INT(run));
    int position = 0;
    json_each (layout, json_get(grading, "layouts"))
        add_task(db, run, grading, position++, layout);
    if (position == 0)
        db_change(db,
                  "UPDATE gradings SET refusal = (SELECT detail FROM results"
                  " WHERE run_id = ?1 AND task_id = rubric_task) WHERE run_id = ?1",
                  INT(run));
    return position > 0;
}

static void review_result(const cJSON *result, cJSON *review)
{
    const char *test = json_text(result, "test"), *detail = json_text(result, "detail");
    if (!json_is(result, "status", "PASS")) {
        g_autofree char *flaw =
            !test ? g_strdup(detail)
                  : g_strdup_printf("the reference %s its own test %s: %s",
                                    json_is(result, "status", "FAIL") ? "fails" : "cannot run",
                                    test, detail);
        json_append_text(json_get(review, "flaws"), flaw);
        return;
    }
    json_each (line, json_get(result, "suspicions")) {
        g_autofree char *note = g_strdup_printf("%s: %s", test, line->valuestring);
        json_append_text(json_get(review, "notes"), note);
    }
}

/* Keeps what the reference did, for answers to be measured against. */
static void resolve_test(cJSON *test, const cJSON *result)
{
    if (json_text(result, "kind"))
        json_set_text(test, "violation", json_text(result, "kind"));
    const cJSON *profile = json_get(json_get(result, "evidence"), "profile");
    if (profile)
        json_set_copy(test, "profile", profile);
    if (json_first(json_get(result, "suspicions")))
        json_set_copy(test, "suspicions", json_get(result, "suspicions"));
}

static void add_note(Db *db, gint64 run, const char *exercise, cJSON *review, const char *note)
{
    json_append_text(json_get(review, "notes"), note);
    g_autofree char *named = g_strconcat(exercise, ": ", note, NULL);
    roll_add_note(db, run, named);
}

static bool conclude_exercise(Db *db, gint64 run, cJSON *row)
{
    cJSON *description = json_get(row, "info");
    g_autoptr(cJSON) resolved = cJSON_DetachItemFromObjectCaseSensitive(description, "resolved");
    cJSON_DeleteItemFromObjectCaseSensitive(description, "checker");
    g_autoptr(cJSON) review = cJSON_CreateObject();
    const cJSON *flaws = json_set_array(review, "flaws");
    json_set_array(review, "notes");
    g_autoptr(cJSON) limit = cJSON_DetachItemFromObjectCaseSensitive(description, "error");
    if (limit)
        add_note(db, run, json_text(row, "name"), review,
                 "a search of what the reference can do met a limit, so a model that passes for "
                 "the wrong reason may be missed; raise --timeout");
    const cJSON *yardstick = json_get(resolved, "yardstick");
    if (yardstick && !json_first(json_get(yardstick, "broken")))
        add_note(db, run, json_text(row, "name"), review,
                 "no small change to the reference breaks its property, so answers that are judged "
                 "by behaviour are held; name a model under \"broken\"");

    bool is_model = json_text(json_get(row, "layout"), "model");
    g_autoptr(cJSON) results = results_of_task(db, run, json_int(row, "task_id", 0), is_model);
    cJSON *tests = json_get(resolved, "tests"), *test = json_first(tests);
    json_each (result, results) {
        review_result(result, review);
        if (test && json_is(test, "name", json_text(result, "test"))) {
            resolve_test(test, result);
            test = test->next;
        }
    }
    if (is_model && resolved)
        terms_describe_tests(tests, description);

    /* Format 1 knew nothing of the teacher's other files, so its identities end before the colon.
     */
    g_autofree char *asked = terms_identity(description, tests);
    g_autofree char *identity =
        g_strconcat(asked, ":", json_text(json_get(row, "layout"), "digest"), NULL);
    db_change(db,
              "UPDATE exercises SET kind = ?3 ->> 'kind', points = ?3 ->> 'points',"
              " partial = ?3 ->> 'partial', test_points = ?3 ->> 'test_points', description = ?3,"
              " identity = ?4, resolved = ?5, review = ?6 WHERE run_id = ?1 AND position = ?2",
              INT(run), INT(json_int(row, "position", 0)), JSON(description), TEXT(identity),
              JSON(resolved), JSON(review));
    return !json_first(flaws);
}

bool trial_conclude(Db *db, gint64 run)
{
    g_autoptr(cJSON) rows = db_rows(
        db,
        "SELECT position, exercises.name, task_id, layout AS \"layout:json\", info AS \"info:json\""
        " FROM exercises JOIN tasks ON id = task_id WHERE exercises.run_id = ?1",
        INT(run));
    bool sound = true;
    json_each (row, rows)
        sound &= conclude_exercise(db, run, row);
    return sound;
}

cJSON *trial_report(Db *db, gint64 run)
{
    cJSON *report =
        db_row(db,
               "SELECT run_id AS run, refusal, phase IN ('marking', 'comparing', 'done')"
               " AS \"sound:flag\" FROM gradings WHERE run_id = ?1",
               INT(run));
    if (!report)
        return NULL;
    cJSON *exercises = json_set_array(report, "exercises");
    g_autoptr(DbCursor) row = db_select(
        db,
        "SELECT name, description, review FROM exercises WHERE run_id = ?1 AND review NOTNULL"
        " ORDER BY position",
        INT(run));
    while (db_next(db, row)) {
        cJSON *exercise = json_append_object(exercises);
        json_set_text(exercise, "task", db_text(row, 0));
        for (int column = 1; column <= 2; column++) {
            g_autoptr(cJSON) part = db_json(row, column);
            json_each (field, part)
                json_set_copy(exercise, field->string, field);
        }
    }
    return report;
}
