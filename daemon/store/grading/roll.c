#include "store/grading/roll.h"

#include "spind/fault.h"
#include "spind/grading.h"
#include "store/grading/handins.h"
#include "store/runs.h"

#define NO_HANDIN "{\"problem\": \"missing\", \"detail\": \"nothing was handed in\"}"
#define UNCHECKED "it has not been checked yet"

gint64 roll_course(Db *db, const char *name, bool named)
{
    db_change(db, "INSERT OR IGNORE INTO courses (name, named) VALUES (?1, ?2)", TEXT(name),
              INT(named));
    return db_int(db, "SELECT id FROM courses WHERE name = ?1 AND named = ?2", TEXT(name),
                  INT(named));
}

gint64 roll_course_of(Db *db, gint64 run)
{
    return db_int(db, "SELECT course_id FROM gradings WHERE run_id = ?1", INT(run));
}

cJSON *roll_courses(Db *db)
{
    return db_rows(db,
                   "SELECT courses.name AS course, runs.id AS run, users.name AS user, created_at"
                   " FROM (SELECT course_id, max(run_id) AS run_id, assignment FROM gradings"
                   "       WHERE phase != 'refused' GROUP BY course_id)"
                   " JOIN courses ON courses.id = course_id JOIN runs ON runs.id = run_id"
                   " JOIN users USING (uid) WHERE assignment IS NULL"
                   " ORDER BY run DESC LIMIT 1000");
}

/* `source` is from answer_describe. Without a problem or a task it is simply not checked. */
static void put_mark(Db *db, gint64 run, int student, int exercise, const cJSON *source,
                     gint64 task)
{
    const char *problem = json_text(source, "problem");
    db_change(
        db,
        "REPLACE INTO marks (run_id, student, exercise, task_id, file, digest, problem, detail,"
        " computed) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, iif(?7 = 'undecided', NULL, 0))",
        INT(run), INT(student), INT(exercise), db_id(task), TEXT(json_text(source, "file")),
        TEXT(json_text(source, "digest")), TEXT(problem ? problem : "undecided"),
        TEXT(problem ? json_text(source, "detail") : UNCHECKED));
}

static gint64 find_task(Db *db, gint64 run, const char *student, const char *exercise)
{
    return db_int(db, "SELECT id FROM tasks WHERE run_id = ?1 AND name = ?2 || '/' || ?3", INT(run),
                  TEXT(student), TEXT(exercise));
}

static cJSON *exercise_names(Db *db, gint64 run)
{
    return db_value(db,
                    "SELECT json_group_array(name) FROM"
                    " (SELECT name FROM exercises WHERE run_id = ?1 ORDER BY position)",
                    INT(run));
}

static gint64 add_match(Db *db, gint64 run, const char *student, const cJSON *names, gint64 files)
{
    g_autoptr(cJSON) spec = cJSON_CreateObject();
    json_set_text(spec, "entry", KEEP_ENTRY);
    json_set_text(spec, "grading", "match");
    json_set_copy(spec, "exercises", names);
    g_autofree char *name = g_strconcat(student, " (hand-in)", NULL);
    gint64 task = runs_add_task(db, run, name, spec);
    runs_add_text(db, task, KEEP_ENTRY, "");
    runs_share_files(db, task, "rubric/",
                     db_int(db, "SELECT rubric_task FROM gradings WHERE run_id = ?1", INT(run)));
    runs_share_files(db, task, "work/", files);
    return task;
}

static bool add_student(Db *db, gint64 run, const Roll *roll, const cJSON *names, int position,
                        cJSON *student, GError **error)
{
    const char *id = json_text(student, "student");
    g_autoptr(cJSON) sources = cJSON_DetachItemFromObjectCaseSensitive(student, "sources");
    gint64 uid = roll->assignment ? json_int(student, "uid", -1) : -1;
    CountedHandin counted = {0};
    if (uid >= 0)
        counted = handins_describe_counted(db, roll->assignment, uid, roll->latest, student);
    gint64 match = id && counted.task ? add_match(db, run, id, names, counted.task) : 0;
    if (!db_change(
            db,
            "INSERT OR IGNORE INTO graded_students VALUES (?1, ?2, ?3, ?4, nullif(?5, -1), ?6,"
            " ?7, NULL)",
            INT(run), INT(position), TEXT(id), JSON(student), INT(uid), db_id(match),
            REAL(counted.penalty)))
        return fault(error, FAULT_INPUT, "each student needs a name of their own");

    g_autoptr(cJSON) absent = roll->assignment && !match ? cJSON_Parse(NO_HANDIN) : NULL;
    int exercise = 0;
    json_each (name, names) {
        const cJSON *source = roll->assignment ? absent : json_get(sources, name->valuestring);
        put_mark(db, run, position, exercise++, source,
                 !source || json_text(source, "problem")
                     ? 0
                     : find_task(db, run, id, name->valuestring));
    }
    return true;
}

bool roll_store(Db *db, gint64 run, const Roll *roll, GError **error)
{
    db_change(db,
              "UPDATE gradings SET course_id = ?2, assignment = ?3, notes = ifnull(?4, '[]')"
              " WHERE run_id = ?1",
              INT(run), INT(roll->course), TEXT(roll->assignment),
              JSON(json_get(roll->class, "notes")));
    db_change(db, "INSERT OR IGNORE INTO course_staff SELECT ?2, uid FROM runs WHERE id = ?1",
              INT(run), INT(roll->course));
    db_change(db, "UPDATE runs SET kept = 1 WHERE id = ?1", INT(run));
    g_autoptr(cJSON) names = exercise_names(db, run);
    int position = 0;
    json_each (student, json_get(roll->class, "students"))
        if (!add_student(db, run, roll, names, position++, student, error))
            return false;
    return true;
}

void roll_add_note(Db *db, gint64 run, const char *note)
{
    db_change(db,
              "UPDATE gradings SET notes = json_insert(ifnull(notes, '[]'), '$[#]', ?2)"
              " WHERE run_id = ?1",
              INT(run), TEXT(note));
}

void roll_hold_answers(Db *db, gint64 run)
{
    db_change(
        db,
        "UPDATE tasks SET opened = -1 WHERE id IN (SELECT task_id FROM marks WHERE run_id = ?1)",
        INT(run));
    runs_reopen(db, run);
}

static gint64 add_answer(Db *db, gint64 run, const char *name, const cJSON *answer, gint64 match)
{
    gint64 task = runs_add_task(db, run, name, json_get(answer, "spec"));
    json_each (file, json_get(answer, "files"))
        runs_share_file(db, task, file->string, match, file->valuestring);
    return task;
}

static void take_match(Db *db, gint64 run, const cJSON *names, const cJSON *row)
{
    int student = json_int(row, "position", 0), exercise = 0;
    gint64 match = json_int(row, "match_task", 0);
    g_autoptr(cJSON) info = db_value(db, "SELECT info FROM tasks WHERE id = ?1", INT(match));
    const cJSON *answer = json_first(json_get(info, "answers"));
    for (const cJSON *name = json_first(names); name && answer;
         name = name->next, answer = answer->next) {
        g_autofree char *task = g_strjoin("/", json_text(row, "student"), name->valuestring, NULL);
        put_mark(db, run, student, exercise++, answer,
                 json_get(answer, "spec") ? add_answer(db, run, task, answer, match) : 0);
    }
    if (json_text(info, "strays"))
        db_change(db,
                  "UPDATE graded_students SET details = json_insert(details, '$.notes[#]', ?3)"
                  " WHERE run_id = ?1 AND position = ?2",
                  INT(run), INT(student), TEXT(json_text(info, "strays")));
    if (!info)
        db_change(db,
                  "UPDATE marks SET detail = (SELECT detail FROM results WHERE run_id = ?1 AND"
                  " task_id = ?3) WHERE run_id = ?1 AND student = ?2",
                  INT(run), INT(student), INT(match));
}

void roll_take_matches(Db *db, gint64 run)
{
    g_autoptr(cJSON) names = exercise_names(db, run);
    g_autoptr(cJSON) rows = db_rows(db,
                                    "SELECT position, student, match_task FROM graded_students"
                                    " WHERE run_id = ?1 AND match_task NOTNULL ORDER BY position",
                                    INT(run));
    json_each (row, rows)
        take_match(db, run, names, row);
}

void roll_copy(Db *db, gint64 original, gint64 run)
{
    db_change(
        db,
        "INSERT INTO graded_students SELECT ?2, position, student, details, uid, NULL, penalty,"
        " NULL FROM graded_students WHERE run_id = ?1",
        INT(original), INT(run));
    db_change(
        db,
        "INSERT INTO marks (run_id, student, exercise, task_id, file, digest, computed, problem,"
        " detail) SELECT ?2, student, exercise,"
        "  (SELECT id FROM tasks WHERE run_id = ?2 AND name = old.name), file, digest,"
        "  iif(task_id ISNULL, computed, NULL), iif(task_id ISNULL, problem, 'undecided'),"
        "  iif(task_id ISNULL, detail, '" UNCHECKED "')"
        " FROM marks LEFT JOIN tasks AS old ON old.id = task_id WHERE marks.run_id = ?1",
        INT(original), INT(run));
    db_change(db, "UPDATE runs SET kept = 1 WHERE id = ?1", INT(run));
}
