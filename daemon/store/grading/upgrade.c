/* It makes the tables from schema.sql and the marks with today's code. A change to either needs a
 * format of its own, and this step then needs a copy of what it changes. */
#include "store/grading/upgrade.h"

#include "grading/terms.h"
#include "spind/blob.h"
#include "spind/files.h"
#include "spind/grading.h"
#include "spind/json_file.h"
#include "spind/text.h"
#include "store/grading/comparing.h"
#include "store/grading/marking.h"
#include "store/grading/releases.h"

#include <string.h>

extern const char asset_schema_sql[];

#define SET_ASIDE(table)                                                                           \
    "CREATE TEMP TABLE old_" table " AS SELECT * FROM " table " ORDER BY rowid; DROP TABLE " table \
    ";"

/* clang-format off */
static const char SET_ASIDE_ALL[] =
    "ALTER TABLE users ADD gateway_name TEXT;"
    "CREATE TEMP TABLE old_answers AS SELECT * FROM answers; DROP TABLE answers;"
    "CREATE INDEX temp.old_answers_by_name ON old_answers (run_id, student, exercise);"
    SET_ASIDE("handins") SET_ASIDE("assignments") SET_ASIDE("overrides")
    SET_ASIDE("graded_students") SET_ASIDE("gradings");
/* clang-format on */

static const char COPY_ROWS[] =
    "INSERT INTO assignments (name, rubric_run, rubric_task, public_task, exercises, due,"
    " released_run, closed_after)"
    " SELECT old.name, rubric_run, rubric.id, public.id, '[]', due, released_run,"
    " released_after FROM old_assignments AS old"
    " JOIN tasks AS rubric ON rubric.run_id = rubric_run AND rubric.name = 'rubric'"
    " JOIN tasks AS public ON public.run_id = rubric_run AND public.name = 'public'"
    " ORDER BY old.rowid;"

    "INSERT INTO handins SELECT run_id, assignment, uid, task_id, hash FROM old_handins"
    " JOIN runs ON id = run_id;"

    "INSERT INTO courses (name, named) SELECT DISTINCT course, course GLOB '" ASSIGNMENT_COURSE "*'"
    " FROM old_gradings;"

    "INSERT INTO gradings (run_id, purpose, phase, course_id, assignment, notes)"
    " SELECT run_id, 'grade', iif(state = 'done', 'done', 'marking'), courses.id,"
    " (SELECT name FROM assignments WHERE '" ASSIGNMENT_COURSE "' || name = course), notes"
    " FROM old_gradings JOIN runs ON runs.id = run_id JOIN courses ON name = course;"

    "INSERT INTO course_staff SELECT DISTINCT course_id, uid FROM gradings JOIN runs"
    " ON id = run_id;"

    "INSERT INTO exercises (run_id, position, name, task_id) SELECT run_id,"
    " row_number() OVER (PARTITION BY run_id ORDER BY task_id) - 1, exercise, task_id"
    " FROM old_answers WHERE student = '';"

    "INSERT INTO graded_students (run_id, position, student, details, uid) SELECT run_id, position,"
    " student, json_remove(details, '$.sources'), details ->> 'uid' FROM old_graded_students;"

    "INSERT INTO marks (run_id, student, exercise, task_id, file, digest,"
    " computed, problem, detail)"
    " SELECT s.run_id, s.position, e.position, a.task_id, value ->> 'file', value ->> 'digest',"
    " iif(value ->> 'problem' != 'undecided', 0, NULL), ifnull(value ->> 'problem', 'undecided'),"
    " ifnull(value ->> 'detail', 'it has not been checked yet')"
    " FROM old_graded_students AS s CROSS JOIN json_each(details, '$.sources')"
    " CROSS JOIN exercises AS e ON e.run_id = s.run_id AND e.name = key"
    " LEFT JOIN old_answers AS a"
    " ON a.run_id = s.run_id AND a.student = s.student AND a.exercise = key;"

    /* The only note that an answer came with said that its module defines the properties. */
    "UPDATE exercises SET layout = json_object('own_properties', 1) WHERE (run_id, name) IN"
    " (SELECT run_id, key FROM old_graded_students, json_each(details, '$.sources')"
    "  WHERE value -> 'notes' NOTNULL);";

/* A flag did not withhold a mark, and the newest override held in every grading of its course. */
static const char KEEP_WHAT_COUNTED[] =
    "UPDATE marks SET problem = NULL, doubt = NULL WHERE problem = 'held';"
    "UPDATE marks SET confirm = 1 WHERE tests NOTNULL AND notes NOTNULL;"

    /* Its author saw the newest grading of that time. */
    "INSERT INTO decisions"
    " SELECT id, 'override', run_id, student, exercise, digest, identity, score,"
    " author, reason, created_at FROM (SELECT o.*, e.run_id, identity, row_number() OVER"
    "  (PARTITION BY o.id ORDER BY runs.created_at > o.created_at, e.run_id DESC) AS rank"
    "  FROM old_overrides AS o JOIN old_gradings AS g USING (course) JOIN runs"
    " ON runs.id = g.run_id"
    "  JOIN exercises AS e ON e.run_id = g.run_id AND name = exercise) WHERE rank = 1;"

    "UPDATE marks SET decision_id = newest.id FROM (SELECT s.run_id, s.position AS student,"
    "  e.position AS exercise, max(o.id) AS id, o.score FROM old_overrides AS o"
    "  JOIN old_gradings AS g USING (course)"
    "  JOIN graded_students AS s ON s.run_id = g.run_id AND s.student = o.student"
    "  JOIN exercises AS e ON e.run_id = g.run_id AND e.name = o.exercise"
    " GROUP BY 1, 2, 3) AS newest"
    " WHERE (marks.run_id, marks.student, marks.exercise) ="
    "  (newest.run_id, newest.student, newest.exercise) AND newest.score NOTNULL;"

    "UPDATE marks SET notes = json_insert(ifnull(notes, '[]'), '$[#]',"
    " 'the answer has changed since the override') WHERE decision_id NOTNULL"
    " AND digest IS NOT (SELECT digest FROM decisions WHERE id = decision_id);"

    "DROP TABLE old_answers; DROP TABLE old_handins; DROP TABLE old_assignments;"
    "DROP TABLE old_overrides; DROP TABLE old_graded_students; DROP TABLE old_gradings;";

static cJSON *read_entry(Db *db, gint64 task)
{
    g_autoptr(DbCursor) file = db_select(
        db,
        "SELECT data FROM tasks JOIN task_files ON task_id = tasks.id AND path = spec ->> 'entry'"
        " JOIN blobs ON blobs.id = blob_id WHERE tasks.id = ?1",
        INT(task));
    g_autoptr(GBytes) blob = db_next(db, file) ? db_bytes(file, 0) : NULL;
    g_autoptr(GBytes) content = blob ? blob_unpack(blob, NULL) : NULL;
    return content ? json_file_parse(content, "", NULL) : NULL;
}

/* The exercise's own task may not have been opened yet, so its file is what tells. */
static void describe_exercise(Db *db, gint64 run, gint64 task)
{
    g_autoptr(cJSON) entry = read_entry(db, task), description = cJSON_CreateObject();
    cJSON *tests = json_get(entry, "tests");
    g_autoptr(cJSON) as_written = cJSON_Duplicate(tests, true);
    /* They were ignored. */
    json_each (test, tests)
        cJSON_DeleteItemFromObjectCaseSensitive(test, "points");
    for (const char *const *key = WORDS("manual", "property"); *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(entry, *key);
    terms_describe("", entry, description, NULL);
    terms_describe_tests(as_written, description);
    g_autofree char *identity = terms_identity(description, tests);
    db_change(
        db,
        "UPDATE exercises SET kind = ?2 ->> 'kind', points = ?2 ->> 'points',"
        " partial = ?2 ->> 'partial',"
        " test_points = ?2 ->> 'test_points', description = ?2, identity = ?3,"
        " resolved = iif(?2 ->> 'kind' = 'model', ?4, NULL) WHERE run_id = ?5 AND task_id = ?1",
        INT(task), JSON(description), TEXT(identity), JSON(entry), INT(run));
}

static int in_natural_order(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* The public part has a task file for each. */
static void name_exercises(Db *db, const cJSON *assignment)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(DbCursor) file = db_select(db,
                                         "SELECT path FROM task_files WHERE task_id = ?1"
                                         " AND path LIKE '%.json' AND path NOT LIKE '%/%'",
                                         INT(json_int(assignment, "public_task", 0)));
    while (db_next(db, file))
        g_ptr_array_add(paths, g_strdup(db_text(file, 0)));
    g_ptr_array_sort(paths, in_natural_order);
    g_autoptr(cJSON) names = cJSON_CreateArray();
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = path_without_extension(paths->pdata[i]);
        json_append_text(names, name);
    }
    db_change(db, "UPDATE assignments SET exercises = ?2 WHERE name = ?1",
              TEXT(json_text(assignment, "name")), JSON(names));
}

static void mark_run(Db *db, gint64 run)
{
    g_autoptr(cJSON) exercises =
        db_rows(db, "SELECT task_id FROM exercises WHERE run_id = ?1", INT(run));
    json_each (exercise, exercises)
        describe_exercise(db, run, json_int(exercise, "task_id", 0));
    g_autoptr(cJSON) answers =
        db_rows(db, "SELECT task_id FROM marks WHERE run_id = ?1 AND task_id NOTNULL", INT(run));
    json_each (answer, answers)
        marking_note_result(db, run, json_int(answer, "task_id", 0));
    comparing_at_once(db, run);
}

void upgrade_to_format_2(Db *db)
{
    db_script(db, SET_ASIDE_ALL);
    db_script(db, strstr(asset_schema_sql, "-- Grading."));
    db_script(db, COPY_ROWS);
    g_autoptr(cJSON) runs = db_rows(db, "SELECT run_id FROM gradings");
    json_each (row, runs)
        mark_run(db, json_int(row, "run_id", 0));
    db_script(db, KEEP_WHAT_COUNTED);

    g_autoptr(cJSON) assignments =
        db_rows(db, "SELECT name, public_task, released_run FROM assignments");
    json_each (assignment, assignments) {
        name_exercises(db, assignment);
        releases_snapshot(db, json_text(assignment, "name"),
                          json_int(assignment, "released_run", 0));
    }
}
