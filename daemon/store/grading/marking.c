#include "store/grading/marking.h"

#include "grading/marks.h"
#include "spind/blob.h"
#include "spind/grading.h"
#include "store/blobs.h"
#include "store/grading/results.h"

#include <string.h>

static void give_tests(Db *db, gint64 run, const cJSON *exercise)
{
    const char *text = json_text(exercise, "resolved");
    g_autoptr(GBytes) content = g_bytes_new_static(text, strlen(text));
    g_autoptr(GBytes) blob = blob_pack(content);
    db_change(db,
              "REPLACE INTO task_files SELECT id, spec ->> 'entry', ?3 FROM marks"
              " JOIN tasks ON id = task_id WHERE marks.run_id = ?1 AND exercise = ?2",
              INT(run), INT(json_int(exercise, "position", 0)), INT(blobs_put(db, blob)));
    /* A student's property is tried on the teacher's models, or the other way round. */
    if (json_flag(exercise, "lends"))
        db_change(
            db,
            "REPLACE INTO task_files SELECT marks.task_id, '" REFERENCE_FOLDER "' || path, blob_id"
            " FROM marks, task_files WHERE run_id = ?1 AND exercise = ?2 AND marks.task_id NOTNULL"
            " AND task_files.task_id = ?3",
            INT(run), INT(json_int(exercise, "position", 0)),
            INT(json_int(exercise, "task_id", 0)));
}

void marking_begin(Db *db, gint64 run)
{
    g_autoptr(cJSON) models =
        db_rows(db,
                "SELECT position, task_id, resolved, kind = 'property' OR"
                " layout ->> 'own_properties' AS \"lends:flag\" FROM exercises"
                " WHERE run_id = ?1 AND kind IN ('model', 'property')",
                INT(run));
    json_each (exercise, models)
        give_tests(db, run, exercise);
    db_change(db, "UPDATE tasks SET opened = 0 WHERE run_id = ?1 AND opened = -1", INT(run));
}

static cJSON *list_lines(const GPtrArray *lines)
{
    return lines->len ? cJSON_CreateStringArray((const char *const *)lines->pdata, lines->len)
                      : NULL;
}

static cJSON *list_tests(const cJSON *results, const Findings *findings)
{
    static const char *const KEYS[] = {"test", "status", "expected", "kind", "detail"};
    cJSON *tests = json_first(results) ? cJSON_CreateArray() : NULL;
    guint index = 0;
    json_each (result, results) {
        const TestResult *read = &g_array_index(findings->tests, TestResult, index++);
        if (!read->name)
            continue;
        cJSON *test = json_append_object(tests);
        for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
            json_set_copy(test, KEYS[i], json_get(result, KEYS[i]));
        if (read->required)
            json_set_flag(test, "required", true);
        if (read->points != 1)
            json_set_number(test, "points", read->points);
        if (read->suspicions->len) {
            json_set_flag(test, "suspect", true);
            json_set(test, "notes", list_lines(read->suspicions));
        }
    }
    return tests;
}

void marking_note_result(Db *db, gint64 run, gint64 task)
{
    enum { KIND, POINTS, PARTIAL, TEST_POINTS, OWN_PROPERTIES, RESOLVED, INFO };
    g_autoptr(DbCursor) row =
        db_select(db,
                  "SELECT kind, points, partial, test_points,"
                  " layout ->> 'own_properties', iif(kind = 'formula', NULL, resolved), info"
                  " FROM tasks CROSS JOIN marks ON marks.task_id = id"
                  " CROSS JOIN exercises ON exercises.run_id = ?1 AND position = exercise"
                  " WHERE id = ?2 AND opened = 1 AND NOT EXISTS"
                  " (SELECT 1 FROM results WHERE run_id = ?1 AND task_id = ?2 AND status IS NULL)",
                  INT(run), INT(task));
    if (!db_next(db, row))
        return;
    Terms terms = {terms_kind_named(db_text(row, KIND)), db_real(row, POINTS),
                   db_real(row, PARTIAL), db_real(row, TEST_POINTS),
                   sqlite3_column_int(row, OWN_PROPERTIES)};
    g_autoptr(cJSON) resolved = db_json(row, RESOLVED), info = db_json(row, INFO);
    g_autoptr(cJSON) results = results_of_task(db, run, task, false);
    g_auto(Findings) findings = findings_read(info, results, resolved);
    g_auto(Mark) mark = marks_for(&terms, &findings);

    g_autoptr(cJSON) notes = list_lines(mark.notes);
    g_autoptr(cJSON) tests = terms.kind >= EXERCISE_MODEL ? list_tests(results, &findings) : NULL;
    db_change(db,
              "UPDATE marks SET computed = ?2, for_tests = ?3, problem = ?4, detail = ?5,"
              " arithmetic = nullif(?6, ''), doubt = ?7, confirm = ?8, notes = ?9, tests = ?10"
              " WHERE task_id = ?1",
              INT(task), db_number(mark.score), db_number(mark.for_tests),
              TEXT(marks_problem_name(mark.problem)), TEXT(mark.detail->str),
              TEXT(mark.arithmetic->str), TEXT(mark.doubt), INT(mark.confirm), JSON(notes),
              JSON(tests));
}
