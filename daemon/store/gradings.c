#include "store/gradings.h"

#include "grading/marks.h"
#include "spind/fault.h"
#include "store/run_pages.h"

#include <string.h>

#define MARKS_PER_PAGE 2000
#define LONGEST_REASON 4000

static void link_answers(Db *db, gint64 run)
{
    db_change(db,
              "INSERT INTO answers SELECT run_id, substr(name, 1, max(instr(name, '/') - 1, 0)),"
              " substr(name, instr(name, '/') + 1), id FROM tasks WHERE run_id = ?1",
              INT(run));
    db_change(db, "UPDATE runs SET kept = 1 WHERE id = ?1", INT(run));
}

void gradings_create(Db *db, gint64 run, const char *course, const char *class)
{
    db_change(db, "INSERT INTO gradings VALUES (?1, ?2, ?3 -> 'notes')", INT(run), TEXT(course),
              TEXT(class));
    db_change(db,
              "INSERT INTO graded_students"
              " SELECT ?1, key, value ->> 'student', value FROM json_each(?2, '$.students')",
              INT(run), TEXT(class));
    link_answers(db, run);
}

void gradings_copy(Db *db, gint64 original, gint64 run)
{
    db_change(db, "INSERT INTO gradings SELECT ?2, course, notes FROM gradings WHERE run_id = ?1",
              INT(original), INT(run));
    db_change(db,
              "INSERT INTO graded_students SELECT ?2, position, student, details"
              " FROM graded_students WHERE run_id = ?1",
              INT(original), INT(run));
    link_answers(db, run);
}

char *gradings_course(Db *db, gint64 run, GError **error)
{
    g_autoptr(DbCursor) row =
        db_select(db, "SELECT course FROM gradings WHERE run_id = ?1", INT(run));
    if (db_next(db, row))
        return g_strdup(db_text(row, 0));
    fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " does not grade a class", run);
    return NULL;
}

static cJSON *load_exercises(Db *db, gint64 run)
{
    return db_rows(db,
                   "SELECT json_patch(json_object('task', exercise),"
                   "  json_remove(ifnull(info, '{}'), '$.checker')) AS \"exercise:json\""
                   " FROM answers JOIN tasks ON id = task_id"
                   " WHERE answers.run_id = ?1 AND student = '' ORDER BY id",
                   INT(run));
}

/* A model's checker tells of a vacuous or tampered success in the result's evidence. */
static void add_suspicion(Db *db, gint64 run, gint64 task, cJSON *result)
{
    g_autoptr(GBytes) blob = run_pages_evidence(db, run, task, json_int(result, "slot", 0));
    g_autoptr(GBytes) content = blob ? blob_unpack(blob, NULL) : NULL;
    const char *text = content ? g_bytes_get_data(content, NULL) : "";
    g_autoptr(cJSON) all = strstr(text, "\"suspect\"") ? cJSON_Parse(text) : NULL;
    const cJSON *evidence = cJSON_GetArrayItem(all, json_int(result, "index", 0));
    if (json_flag(evidence, "suspect")) {
        json_set_flag(result, "suspect", true);
        json_set_copy(result, "notes", json_get(evidence, "notes"));
    }
}

static cJSON *load_results(Db *db, gint64 run, gint64 task)
{
    cJSON *results = db_rows(
        db,
        "SELECT test, status, kind, detail, slot, iif(check_spec IS NULL, slot, 0) AS \"index\""
        " FROM results WHERE run_id = ?1 AND task_id = ?2 ORDER BY slot",
        INT(run), INT(task));
    json_each (result, results) {
        if (json_is(result, "status", "PASS"))
            add_suspicion(db, run, task, result);
        cJSON_DeleteItemFromObjectCaseSensitive(result, "slot");
        cJSON_DeleteItemFromObjectCaseSensitive(result, "index");
    }
    return results;
}

static const cJSON *override_of(const cJSON *overrides, const char *exercise)
{
    json_each (override, overrides)
        if (json_is(override, "exercise", exercise))
            return override;
    return NULL;
}

static void mark_student(Db *db, const cJSON *book, cJSON *student)
{
    gint64 run = json_int(book, "run", 0);
    const char *name = json_text(student, "student");
    g_autoptr(cJSON) sources = cJSON_DetachItemFromObjectCaseSensitive(student, "sources");
    g_autoptr(cJSON) overrides =
        db_rows(db,
                "SELECT exercise, score, digest, author, reason, created_at AS time FROM overrides"
                " WHERE course = ?1 AND student = ?2 ORDER BY id DESC",
                TEXT(json_text(book, "course")), TEXT(name));
    cJSON *marks = json_set_array(student, "exercises");
    json_each (exercise, json_get(book, "exercises")) {
        const char *task = json_text(exercise, "task");
        g_autoptr(cJSON) answer =
            db_row(db,
                   "SELECT id, info AS \"info:json\" FROM answers JOIN tasks ON id = task_id"
                   " WHERE answers.run_id = ?1 AND student = ?2 AND exercise = ?3",
                   INT(run), TEXT(name), TEXT(task));
        g_autoptr(cJSON) results = answer ? load_results(db, run, json_int(answer, "id", 0)) : NULL;
        Marking marking = {json_get(sources, task), json_get(answer, "info"), results,
                           override_of(overrides, task)};
        cJSON *mark = marks_for(exercise, &marking);
        if (answer)
            json_set_copy(mark, "task_id", json_get(answer, "id"));
        cJSON_AddItemToArray(marks, mark);
    }
    marks_add_up(student);
}

cJSON *gradings_page(Db *db, gint64 run, const char *student, gint64 from)
{
    cJSON *book = db_row(
        db,
        "SELECT id AS run, state, name AS user, label, options AS \"options:json\", created_at,"
        " course, (SELECT max(id) FROM gradings AS earlier JOIN runs ON id = earlier.run_id"
        "   WHERE earlier.course = gradings.course AND id < ?1 AND state = 'done') AS previous,"
        " notes AS \"notes:json\""
        " FROM gradings JOIN runs ON id = run_id JOIN users USING (uid) WHERE id = ?1",
        INT(run));
    if (!book)
        return NULL;
    g_autoptr(cJSON) rows = load_exercises(db, run);
    cJSON *exercises = json_set_array(book, "exercises");
    json_each (row, rows)
        cJSON_AddItemToArray(exercises, cJSON_DetachItemFromArray(row, 0));
    json_set_number(book, "max", marks_most(exercises));

    cJSON *students = json_set_array(book, "students");
    g_autoptr(DbCursor) cursor =
        student ? db_select(db,
                            "SELECT details FROM graded_students"
                            " WHERE run_id = ?1 AND student = ?2 AND ?3 = 0",
                            INT(run), TEXT(student), INT(from))
                : db_select(db,
                            "SELECT details FROM graded_students"
                            " WHERE run_id = ?1 AND position >= ?2 ORDER BY position LIMIT ?3",
                            INT(run), INT(from),
                            INT(MARKS_PER_PAGE / (cJSON_GetArraySize(exercises) + 1) + 1));
    while (db_next(db, cursor)) {
        cJSON *details = cJSON_Parse(db_text(cursor, 0));
        cJSON_AddItemToArray(students, details);
        mark_student(db, book, details);
    }
    return book;
}

static const cJSON *find_mark(const cJSON *book, const cJSON *override, GError **error)
{
    const cJSON *student = json_first(json_get(book, "students"));
    json_each (mark, json_get(student, "exercises"))
        if (json_is(mark, "task", json_text(override, "task")))
            return mark;
    fault(error, FAULT_INPUT, "the run has no %s \"%s\"", student ? "exercise" : "student",
          json_text_or_empty(override, student ? "task" : "student"));
    return NULL;
}

bool gradings_override(Db *db, gint64 run, const Caller *author, const cJSON *override,
                       GError **error)
{
    const char *student = json_text_or_empty(override, "student");
    g_autofree char *course = gradings_course(db, run, error);
    g_autoptr(cJSON) book = course ? gradings_page(db, run, student, 0) : NULL;
    const cJSON *mark = book ? find_mark(book, override, error) : NULL;
    if (!mark)
        return false;
    g_autofree char *reason = g_strstrip(g_strdup(json_text_or_empty(override, "reason")));
    if (!*reason || strlen(reason) > LONGEST_REASON)
        return fault(error, FAULT_INPUT, "an override needs a --reason, of at most %d bytes",
                     LONGEST_REASON);
    bool withdrawn = cJSON_IsNull(json_get(override, "score"));
    double score = json_number(override, "score", -1), most = json_number(mark, "max", 0);
    if (!withdrawn && !(score >= 0 && score <= most))
        return fault(error, FAULT_INPUT, "the score must be a number from 0 to %g", most);
    db_change(db,
              "INSERT INTO overrides (course, student, exercise, score, digest, author, reason)"
              " VALUES (?1, ?2, ?3, iif(?4, NULL, ?5), ?6, ?7, ?8)",
              TEXT(course), TEXT(student), TEXT(json_text(mark, "task")), INT(withdrawn),
              REAL(score), TEXT(json_text(mark, "digest")), TEXT(author->name), TEXT(reason));
    return true;
}
