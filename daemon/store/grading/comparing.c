#include "store/grading/comparing.h"

#include "grading/meanings.h"
#include "store/grading/roll.h"
#include "store/runs.h"

#define QUESTION_FILE "answers.json"
#define AT_ONCE_SECONDS 2

#define FROM_ANSWERS                                                                               \
    " FROM graded_students AS s CROSS JOIN marks"                                                  \
    " ON marks.run_id = ?1 AND marks.student = s.position AND exercise = ?2"                       \
    " CROSS JOIN tasks ON id = task_id WHERE s.run_id = ?1"
/* Spares most answers the parsing of their findings. */
#define IS_WRONG " AND instr(info, '\"normal\":')"

/* One member of a group speaks for its hand-in. */
#define HAS_PRINT                                                                                  \
    " AND json_type(info, '$.fingerprint') = 'array'"                                              \
    " GROUP BY ifnull(-(s.details ->> '$.handin.run'), s.position) ORDER BY min(s.position)"

static cJSON *list_exercises(Db *db, gint64 run, bool formulas)
{
    return db_rows(
        db,
        "SELECT position, name, description AS \"description:json\" FROM exercises"
        " WHERE run_id = ?1 AND iif(?2, kind = 'formula', kind IN ('model', 'property'))",
        INT(run), INT(formulas));
}

static char *task_name(const cJSON *exercise)
{
    return g_strconcat(json_text(exercise, "name"), " (comparison)", NULL);
}

static cJSON *write_question(Db *db, gint64 run, const cJSON *exercise)
{
    cJSON *question = cJSON_CreateObject();
    const cJSON *description = json_get(exercise, "description");
    json_set_copy(question, "predicates", json_get(description, "predicates"));
    json_set_copy(question, "assume", json_get(description, "assume"));
    json_set(
        question, "answers",
        db_value(
            db,
            "SELECT json_group_array(normal) FROM (SELECT info ->> 'normal' AS normal" FROM_ANSWERS
                IS_WRONG " GROUP BY 1 HAVING normal NOTNULL ORDER BY min(s.position))",
            INT(run), INT(json_int(exercise, "position", 0))));
    return question;
}

static void ask(Db *db, gint64 run, const cJSON *exercise, const char *step, const cJSON *question)
{
    g_autoptr(cJSON) spec = cJSON_CreateObject();
    json_set_text(spec, "entry", QUESTION_FILE);
    json_set_text(spec, "grading", step);
    g_autofree char *name = task_name(exercise), *text = json_print(question);
    runs_add_text(db, runs_add_task(db, run, name, spec), QUESTION_FILE, text);
}

static void ask_for_pairs(Db *db, gint64 run, const cJSON *exercise)
{
    g_autoptr(cJSON) question = cJSON_CreateObject();
    cJSON *prints = json_set_array(question, "prints");
    g_autoptr(DbCursor) row = db_select(db, "SELECT info -> 'fingerprint'" FROM_ANSWERS HAS_PRINT,
                                        INT(run), INT(json_int(exercise, "position", 0)));
    while (db_next(db, row))
        cJSON_AddItemToArray(prints, cJSON_CreateRaw(db_text(row, 0)));
    if (cJSON_GetArraySize(prints) > 1)
        ask(db, run, exercise, "pair", question);
}

void comparing_begin(Db *db, gint64 run)
{
    g_autoptr(cJSON) formulas = list_exercises(db, run, true),
                     models = list_exercises(db, run, false);
    json_each (exercise, formulas) {
        g_autoptr(cJSON) question = write_question(db, run, exercise);
        if (cJSON_GetArraySize(json_get(question, "answers")) > 1)
            ask(db, run, exercise, "group", question);
    }
    json_each (exercise, models)
        ask_for_pairs(db, run, exercise);
}

static void store_comparison(Db *db, gint64 run, const cJSON *exercise, const cJSON *list)
{
    db_change(db, "UPDATE exercises SET comparison = ?3 WHERE run_id = ?1 AND position = ?2",
              INT(run), INT(json_int(exercise, "position", 0)), JSON(list));
}

static void add_side(const cJSON *student, const cJSON *lines, cJSON *pair)
{
    json_append_text(json_get(pair, "students"), json_text(student, "student"));
    cJSON *side = json_append_object(json_get(pair, "sides"));
    json_set_copy(side, "file", json_get(student, "file"));
    json_set_copy(side, "task_id", json_get(student, "task_id"));
    json_set_copy(side, "lines", lines);
}

static void store_pairs(Db *db, gint64 run, const cJSON *exercise, const cJSON *found)
{
    g_autoptr(cJSON) rows = db_rows(
        db,
        "SELECT s.student, task_id, spec ->> '$.own[0]' AS file, min(s.position)" FROM_ANSWERS
            HAS_PRINT,
        INT(run), INT(json_int(exercise, "position", 0)));
    g_autoptr(GPtrArray) students = g_ptr_array_new();
    json_each (row, rows)
        g_ptr_array_add(students, row);
    g_autoptr(cJSON) list = cJSON_CreateArray();
    json_each (match, found) {
        guint first = json_int(match, "first", 0), second = json_int(match, "second", 0);
        if (MAX(first, second) >= students->len)
            continue;
        cJSON *pair = json_append_object(list);
        json_set_copy(pair, "task", json_get(exercise, "name"));
        json_set_array(pair, "students");
        json_set_copy(pair, "share", json_get(match, "share"));
        json_set_array(pair, "sides");
        add_side(students->pdata[first], cJSON_GetArrayItem(json_get(match, "lines"), 0), pair);
        add_side(students->pdata[second], cJSON_GetArrayItem(json_get(match, "lines"), 1), pair);
    }
    store_comparison(db, run, exercise, list);
}

static cJSON *group_new(const cJSON *findings)
{
    static const char *const KEYS[] = {"relation", "witness", "accepted_by", "misconception"};
    cJSON *group = cJSON_CreateObject();
    json_set_copy(group, "formula", json_get(findings, "normal"));
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        json_set_copy(group, KEYS[i], json_get(findings, KEYS[i]));
    json_set_number(group, "count", 0);
    json_set_array(group, "students");
    return group;
}

static int largest_first(const void *a, const void *b)
{
    return json_int(*(cJSON *const *)b, "count", 0) - json_int(*(cJSON *const *)a, "count", 0);
}

/* `classes` has an index for each distinct formula, in the order in which they are first met. A
 * formula that it says nothing of is a group of its own. */
static void store_groups(Db *db, gint64 run, const cJSON *exercise, const cJSON *classes)
{
    g_autoptr(GHashTable) by_formula = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) by_index = g_ptr_array_new(), groups = g_ptr_array_new();
    const cJSON *class = json_first(classes);
    int position = json_int(exercise, "position", 0);
    g_autoptr(DbCursor) row = db_select(
        db,
        "SELECT s.student, info ->> 'normal', info" FROM_ANSWERS IS_WRONG " ORDER BY s.position",
        INT(run), INT(position));
    while (db_next(db, row)) {
        if (!db_text(row, 1))
            continue;
        cJSON *group = g_hash_table_lookup(by_formula, db_text(row, 1));
        if (!group) {
            guint first = class ? (guint) class->valueint : by_index->len;
            class = class ? class->next : NULL;
            g_autoptr(cJSON) findings = first < by_index->len ? NULL : db_json(row, 2);
            group = findings ? group_new(findings) : by_index->pdata[first];
            if (findings)
                g_ptr_array_add(groups, group);
            g_ptr_array_add(by_index, group);
            g_hash_table_insert(by_formula, g_strdup(db_text(row, 1)), group);
        }
        cJSON_SetNumberValue(json_get(group, "count"), json_int(group, "count", 0) + 1);
        json_append_text(json_get(group, "students"), db_text(row, 0));
    }
    g_ptr_array_sort(groups, largest_first);
    g_autoptr(cJSON) list = cJSON_CreateArray();
    for (guint i = 0; i < groups->len; i++)
        cJSON_AddItemToArray(list, groups->pdata[i]);
    store_comparison(db, run, exercise, list);
}

static cJSON *findings_of(Db *db, gint64 run, const cJSON *exercise)
{
    g_autofree char *name = task_name(exercise);
    return db_value(db, "SELECT info FROM tasks WHERE run_id = ?1 AND name = ?2 ORDER BY id DESC",
                    INT(run), TEXT(name));
}

/* There is no such task where fewer than two answers could be read. */
static void note_no_pairs(Db *db, gint64 run, const cJSON *exercise)
{
    g_autofree char *name = task_name(exercise);
    g_autofree char *note =
        g_strconcat(name, " did not finish, so no similar models are listed", NULL);
    if (db_int(db, "SELECT count(*) FROM tasks WHERE run_id = ?1 AND name = ?2", INT(run),
               TEXT(name)))
        roll_add_note(db, run, note);
}

void comparing_conclude(Db *db, gint64 run)
{
    g_autoptr(cJSON) exercises = list_exercises(db, run, true);
    json_each (exercise, exercises) {
        g_autoptr(cJSON) found = findings_of(db, run, exercise);
        store_groups(db, run, exercise, json_get(found, "classes"));
    }
    g_autoptr(cJSON) models = list_exercises(db, run, false);
    json_each (exercise, models) {
        g_autoptr(cJSON) found = findings_of(db, run, exercise);
        store_pairs(db, run, exercise, json_get(found, "pairs"));
        if (!json_get(found, "pairs"))
            note_no_pairs(db, run, exercise);
    }
}

static bool is_past(void *deadline)
{
    return g_get_monotonic_time() > *(gint64 *)deadline;
}

void comparing_at_once(Db *db, gint64 run)
{
    g_autoptr(cJSON) exercises = list_exercises(db, run, true);
    json_each (exercise, exercises) {
        gint64 deadline = g_get_monotonic_time() + AT_ONCE_SECONDS * G_USEC_PER_SEC;
        g_autoptr(cJSON) question = write_question(db, run, exercise);
        g_autoptr(cJSON) classes = meanings_classify(question, &(LtlBudget){0, is_past, &deadline});
        store_groups(db, run, exercise, classes);
    }
}
