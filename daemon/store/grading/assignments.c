#include "store/grading/assignments.h"

#include "grading/disclosure.h"
#include "spind/fault.h"
#include "spind/grading.h"
#include "spind/text.h"
#include "store/grading/handins.h"
#include "store/grading/releases.h"
#include "store/run_pages.h"
#include "store/runs.h"

#include <string.h>

#define LONGEST_NAME 100

#define CALLERS_DUE HANDINS_OWN_DUE("name", "?1")

bool assignments_find(Db *db, const char *name, GError **error)
{
    return db_int(db, "SELECT 1 FROM assignments WHERE name = ?1", TEXT(name)) ||
           fault(error, FAULT_MISSING,
                 "there is no assignment \"%s\"; see `spinctl assignment list`", name);
}

static bool check_name(const char *name, const char *what, GError **error)
{
    g_autofree char *printable = text_printable(name, false);
    return (*name && strlen(name) <= LONGEST_NAME && strcmp(name, printable) == 0) ||
           fault(error, FAULT_INPUT, "%s name is 1 to %d bytes of printable text", what,
                 LONGEST_NAME);
}

static bool check_due(Db *db, const char *due, GError **error)
{
    return !due || db_int(db, "SELECT datetime(?1) IS ?1", TEXT(due)) ||
           fault(error, FAULT_INPUT, "due: must be a UTC time, as YYYY-MM-DD HH:MM:SS");
}

bool assignments_check_settings(Db *db, const cJSON *settings, GError **error)
{
    double penalty = json_number(settings, "late_penalty", 0);
    return check_name(json_text_or_empty(settings, "name"), "an assignment's", error) &&
           check_due(db, json_text(settings, "due"), error) &&
           ((penalty >= 0 && penalty <= 100) ||
            fault(error, FAULT_INPUT, "the late penalty is 0 to 100 per cent for each day"));
}

static gint64 add_holder(Db *db, gint64 run, const char *name, const char *step, const cJSON *names)
{
    g_autoptr(cJSON) spec = cJSON_CreateObject();
    json_set_text(spec, "entry", KEEP_ENTRY);
    json_set_text(spec, "grading", step);
    json_set_copy(spec, "exercises", names);
    return runs_add_task(db, run, name, spec);
}

/* Stores what students get of the exercise, and says so in its review. */
static void show_exercise(Db *db, gint64 run, gint64 rubric, gint64 public, const cJSON *exercises,
                          const cJSON *exercise)
{
    g_autoptr(cJSON) shown = disclosure_of_exercise(exercises, exercise);
    const cJSON *layout = json_get(exercise, "layout");
    g_autofree char *task = json_print(json_get(shown, "task"));
    runs_add_text(db, public, json_text(layout, "task_file"), task);
    json_each (path, json_get(shown, "files"))
        runs_share_file(db, public, path->valuestring, rubric, path->valuestring);
    cJSON *templates = json_set_array(shown, "templates");
    json_each (template, json_get(layout, "templates")) {
        g_autofree char *path = g_strconcat(TEMPLATE_FOLDER, template->string, NULL);
        runs_share_file(db, public, path, rubric, template->valuestring);
        json_append_text(templates, template->valuestring);
    }
    db_change(db,
              "UPDATE exercises SET review = json_set(review, '$.public', json(?3))"
              " WHERE run_id = ?1 AND name = ?2",
              INT(run), TEXT(json_text(exercise, "name")), JSON(shown));
}

void assignments_publish(Db *db, gint64 run)
{
    g_autoptr(cJSON) exercises =
        db_rows(db,
                "SELECT name, kind, layout AS \"layout:json\", resolved AS \"resolved:json\""
                " FROM exercises WHERE run_id = ?1 ORDER BY position",
                INT(run));
    gint64 rubric = db_int(db, "SELECT rubric_task FROM gradings WHERE run_id = ?1", INT(run));
    gint64 public = add_holder(db, run, "(public part)", "keep", NULL);
    runs_add_text(db, public, KEEP_ENTRY, "");
    json_each (exercise, exercises)
        show_exercise(db, run, rubric, public, exercises, exercise);

    db_change(
        db,
        "UPDATE runs SET kept = (id = ?1) WHERE id IN (?1, (SELECT rubric_run FROM assignments"
        " WHERE name = (SELECT settings ->> 'name' FROM gradings WHERE run_id = ?1)))",
        INT(run));
    db_change(db,
              "INSERT INTO assignments (name, rubric_run, rubric_task, public_task, exercises)"
              " SELECT settings ->> 'name', ?1, ?2, ?3, spec -> 'exercises' FROM gradings, tasks"
              " WHERE gradings.run_id = ?1 AND id = ?2 ON CONFLICT DO UPDATE SET rubric_run = ?1,"
              " rubric_task = ?2, public_task = ?3, exercises = excluded.exercises",
              INT(run), INT(rubric), INT(public));
    db_change(db,
              "UPDATE assignments SET due = ifnull(settings ->> 'due', due),"
              " late_penalty = ifnull(settings ->> 'late_penalty', late_penalty)"
              " FROM gradings WHERE run_id = ?1 AND rubric_run = ?1",
              INT(run));
}

bool assignments_remove(Db *db, const char *name, bool sure, GError **error)
{
    gint64 handins = db_int(db, "SELECT count(*) FROM handins WHERE assignment = ?1", TEXT(name));
    if (handins && !sure)
        return fault(error, FAULT_INPUT,
                     "\"%s\" has %" G_GINT64_FORMAT " hand-ins, which could no longer be graded; "
                     "add --yes to remove it all the same",
                     name, handins);
    db_change(
        db,
        "UPDATE runs SET kept = 0 WHERE id IN (SELECT run_id FROM handins WHERE assignment = ?1"
        " UNION SELECT rubric_run FROM assignments WHERE name = ?1)",
        TEXT(name));
    /* A later assignment of this name is another course. */
    db_change(db,
              "UPDATE courses SET name = format('%s (removed, %d)', name, id)"
              " WHERE named AND name = '" ASSIGNMENT_COURSE "' || ?1",
              TEXT(name));
    db_change(db, "DELETE FROM assignments WHERE name = ?1", TEXT(name));
    return true;
}

static void add_staff_view(Db *db, cJSON *assignment)
{
    const char *name = json_text(assignment, "name");
    json_set_number(
        assignment, "students",
        db_int(db, "SELECT count(DISTINCT uid) FROM handins WHERE assignment = ?1", TEXT(name)));
    gint64 graded = releases_last_grading(db, name);
    json_set(assignment, "graded_run", graded ? cJSON_CreateNumber(graded) : NULL);
    json_set(assignment, "enrolments",
             db_rows(db,
                     "SELECT name AS student, due, team AS \"group\" FROM enrolments JOIN users"
                     " USING (uid) WHERE assignment = ?1 AND coalesce(due, team) NOTNULL"
                     " ORDER BY team, name",
                     TEXT(name)));
}

cJSON *assignments_list(Db *db, const Caller *caller)
{
    cJSON *list =
        db_rows(db,
                "SELECT name, ifnull(" CALLERS_DUE ", due) AS due, late_penalty,"
                " (SELECT team FROM enrolments WHERE assignment = name AND uid = ?1)"
                " AS \"group\","
                " released_run NOTNULL AS \"released:flag\", NULL AS students, NULL AS graded_run"
                " FROM assignments ORDER BY rowid",
                INT(caller->uid));
    json_each (assignment, list) {
        if (caller->staff)
            add_staff_view(db, assignment);
        json_set(assignment, "handins", handins_of(db, json_text(assignment, "name"), caller->uid));
    }
    return list;
}

static cJSON *find_parts(Db *db, const char *name)
{
    return db_row(db,
                  "SELECT rubric_run, rubric_task, public_task, exercises AS \"exercises:json\""
                  " FROM assignments WHERE name = ?1",
                  TEXT(name));
}

void assignments_send_files(Db *db, const char *name, bool whole, Message *message)
{
    g_autoptr(cJSON) parts = find_parts(db, name);
    json_set(message->head, "files",
             run_pages_files(db, json_int(parts, "rubric_run", 0),
                             json_int(parts, whole ? "rubric_task" : "public_task", 0), message));
    json_set_copy(message->head, "exercises", json_get(parts, "exercises"));
}

gint64 assignments_add_rubric(Db *db, const char *name, gint64 run)
{
    g_autoptr(cJSON) parts = find_parts(db, name);
    gint64 task = add_holder(db, run, RUBRIC_TASK, "read", json_get(parts, "exercises"));
    runs_share_files(db, task, "", json_int(parts, "rubric_task", 0));
    return task;
}

static bool enrol(Db *db, const char *name, const cJSON *student, GError **error)
{
    gint64 uid = json_int(student, "uid", -1);
    if (uid < 0 || uid > G_MAXUINT32 || !json_text(student, "name"))
        return fault(error, FAULT_INPUT, "a student needs a uid and a name");
    db_change(db, "INSERT OR IGNORE INTO users (uid, name) VALUES (?1, ?2)", INT(uid),
              TEXT(json_text(student, "name")));
    db_change(db, "INSERT OR IGNORE INTO enrolments (assignment, uid) VALUES (?1, ?2)", TEXT(name),
              INT(uid));
    return true;
}

static bool set_term(Db *db, const char *name, const cJSON *students, const char *sql,
                     const char *value, GError **error)
{
    json_each (student, students) {
        if (!enrol(db, name, student, error))
            return false;
        db_change(db, sql, TEXT(name), INT(json_int(student, "uid", 0)), TEXT(value));
    }
    return true;
}

bool assignments_extend(Db *db, const char *name, const cJSON *students, const char *due,
                        GError **error)
{
    return check_due(db, due, error) &&
           set_term(db, name, students,
                    "UPDATE enrolments SET due = ?3 WHERE assignment = ?1 AND uid = ?2", due,
                    error);
}

bool assignments_group(Db *db, const char *name, const cJSON *students, const char *group,
                       GError **error)
{
    return (!group || check_name(group, "a group's", error)) &&
           set_term(db, name, students,
                    "UPDATE enrolments SET team = ?3 WHERE assignment = ?1 AND uid = ?2", group,
                    error);
}
