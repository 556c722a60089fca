#include "store/grading/book.h"

#include "grading/marks.h"
#include "store/grading/changes.h"
#include "store/grading/results.h"

#include <math.h>
#include <string.h>

#define MARKS_PER_PAGE 2000
#define EXPLAINED_MARKS_PER_PAGE 200

static void add_number(cJSON *object, const char *key, double number)
{
    cJSON_AddItemToObjectCS(object, key,
                            isnan(number) ? cJSON_CreateNull() : cJSON_CreateNumber(number));
}

static void add_text(cJSON *object, const char *key, const char *text)
{
    if (text)
        cJSON_AddItemToObjectCS(object, key, cJSON_CreateString(text));
}

static void read_exercises(Db *db, gint64 run, bool compared, cJSON *book)
{
    cJSON *exercises = json_set_array(book, "exercises");
    cJSON *similar = compared ? json_set_array(book, "similar") : NULL;
    double most = 0;
    g_autoptr(DbCursor) row =
        db_select(db,
                  "SELECT json_patch(json_object('task', name), ifnull(description, '{}')),"
                  " kind = 'formula', comparison FROM exercises WHERE run_id = ?1"
                  " ORDER BY position",
                  INT(run));
    while (db_next(db, row)) {
        cJSON *exercise = db_json(row, 0);
        cJSON_AddItemToArray(exercises, exercise);
        most += json_number(exercise, "max", 0);
        if (!compared)
            continue;
        g_autoptr(cJSON) comparison = db_json(row, 2);
        cJSON *groups = json_set_array(exercise, "groups");
        json_move_items(comparison, sqlite3_column_int(row, 1) ? groups : similar);
    }
    json_set_number(book, "max", marks_tidy(most));
}

enum {
    SCORE,
    PROBLEM,
    CONFIRM,
    TASK_ID,
    FILE_NAME,
    DIGEST,
    COMPUTED,
    FOR_TESTS,
    DETAIL,
    ARITHMETIC,
    DOUBT,
    NOTES,
    TESTS,
    STALE,
    DECIDED_BY,
    DECIDED_SCORE,
    DECIDED_IN,
    DECIDED_DIGEST,
    AUTHOR,
    REASON,
    TIME,
    FINDINGS
};
#define SELECT_MARKS                                                                               \
    "SELECT score, problem, confirm, task_id, file, digest, computed, for_tests, detail,"          \
    " arithmetic, doubt, notes, tests, stale, decided_by, decided_score, decided_in,"              \
    " decided_digest, author, reason, created_at, info FROM scores LEFT JOIN tasks ON id = "       \
    "task_id"

static char *tell_doubt(DbCursor *row)
{
    if (!sqlite3_column_int(row, STALE))
        return g_strdup(db_text(row, DOUBT));
    return g_strdup_printf(
        "the %s has changed since %s set the mark to %g in run %s",
        g_strcmp0(db_text(row, DIGEST), db_text(row, DECIDED_DIGEST)) ? "answer" : "exercise",
        db_text(row, AUTHOR), db_real(row, DECIDED_SCORE), db_text(row, DECIDED_IN));
}

static void add_detail(DbCursor *row, cJSON *mark)
{
    if (g_strcmp0(db_text(row, PROBLEM), "held") != 0) {
        add_text(mark, "detail", db_text(row, DETAIL));
        return;
    }
    g_autofree char *doubt = tell_doubt(row);
    g_autofree char *detail = g_strconcat(db_text(row, DETAIL), ", but ", doubt, NULL);
    add_text(mark, "detail", detail);
    add_number(mark, "proposed", db_real(row, COMPUTED));
    if (!sqlite3_column_int(row, STALE))
        return;
    cJSON *notes = json_get(mark, "notes");
    json_append_text(notes ? notes : json_set_array(mark, "notes"), doubt);
}

static void add_decision(DbCursor *row, cJSON *mark)
{
    if (!db_text(row, DECIDED_BY) || sqlite3_column_int(row, STALE))
        return;
    bool overrides = strcmp(db_text(row, DECIDED_BY), "override") == 0;
    cJSON *record = json_set_object(mark, overrides ? "override" : "confirmed");
    add_text(record, "author", db_text(row, AUTHOR));
    add_text(record, "reason", db_text(row, REASON));
    add_text(record, "time", db_text(row, TIME));
    if (overrides)
        add_number(record, "computed", db_real(row, COMPUTED));
}

static void add_findings(DbCursor *row, cJSON *mark)
{
    static const char *const KEYS[] = {"relation",  "witness",  "accepted_by",   "formula",
                                       "reading",   "normal",   "misconception", "traces",
                                       "behaviour", "constant", "own_tests",     NULL};
    g_autoptr(cJSON) findings = db_json(row, FINDINGS);
    for (cJSON *finding = json_first(findings), *next; finding; finding = next) {
        next = finding->next;
        if (g_strv_contains(KEYS, finding->string))
            cJSON_AddItemToArray(mark, cJSON_DetachItemViaPointer(findings, finding));
    }
    for (int i = 0; i < 2; i++)
        if (!json_get(mark, KEYS[i]))
            cJSON_AddNullToObject(mark, KEYS[i]);
    if (!isnan(db_real(row, FOR_TESTS)))
        add_number(json_get(mark, "own_tests"), "score", db_real(row, FOR_TESTS));
}

static cJSON *read_mark(DbCursor *row, const cJSON *exercise)
{
    cJSON *mark = cJSON_CreateObject();
    add_text(mark, "task", json_text(exercise, "task"));
    add_number(mark, "score", db_real(row, SCORE));
    add_number(mark, "max", json_number(exercise, "max", NAN));
    json_set_text(mark, "problem", db_text(row, PROBLEM));
    add_findings(row, mark);
    if (db_text(row, TESTS))
        json_set(mark, "tests", db_json(row, TESTS));
    if (db_text(row, NOTES))
        json_set(mark, "notes", db_json(row, NOTES));
    add_detail(row, mark);
    add_text(mark, "arithmetic", db_text(row, ARITHMETIC));
    add_text(mark, "file", db_text(row, FILE_NAME));
    add_text(mark, "digest", db_text(row, DIGEST));
    if (sqlite3_column_int(row, CONFIRM))
        json_set_flag(mark, "confirm", true);
    add_decision(row, mark);
    if (sqlite3_column_int64(row, TASK_ID))
        add_number(mark, "task_id", db_real(row, TASK_ID));
    return mark;
}

/* Returns the sum of the scores, or NAN if one is lacking. */
static double read_marks(Db *db, const cJSON *book, gint64 position, cJSON *student)
{
    cJSON *marks = json_set_array(student, "exercises");
    double sum = 0;
    g_autoptr(DbCursor) row =
        db_select(db, SELECT_MARKS " WHERE scores.run_id = ?1 AND student = ?2 ORDER BY exercise",
                  INT(json_int(book, "run", 0)), INT(position));
    for (const cJSON *exercise = json_first(json_get(book, "exercises"));
         exercise && db_next(db, row); exercise = exercise->next) {
        cJSON_AddItemToArray(marks, read_mark(row, exercise));
        sum += db_real(row, SCORE);
    }
    return sum;
}

static cJSON *read_student(Db *db, const cJSON *book, DbCursor *row)
{
    enum { POSITION, DETAILS, PENALTY, ADJUSTMENT };
    cJSON *student = db_json(row, DETAILS);
    double total = read_marks(db, book, sqlite3_column_int64(row, POSITION), student);
    double share = db_real(row, PENALTY);
    if (share > 0) {
        cJSON *penalty = json_set_object(student, "penalty");
        add_number(penalty, "share", share);
        add_number(penalty, "points", marks_tidy(total * share));
        total -= total * share;
    }
    if (db_text(row, ADJUSTMENT))
        total +=
            json_number(json_set(student, "adjustment", db_json(row, ADJUSTMENT)), "points", 0);
    add_number(student, "score", total < 0 ? 0 : marks_tidy(total));
    json_set_copy(student, "max", json_get(book, "max"));
    return student;
}

static void read_students(Db *db, gint64 run, const BookPage *page, cJSON *book)
{
    int marks = page->explained ? EXPLAINED_MARKS_PER_PAGE : MARKS_PER_PAGE;
    gint64 from = page->from,
           count = marks / (cJSON_GetArraySize(json_get(book, "exercises")) + 1) + 1;
    if (page->student) {
        from = db_int(db,
                      "SELECT position + 1 FROM graded_students WHERE run_id = ?1 AND student = ?2",
                      INT(run), TEXT(page->student)) -
               1;
        count = from >= 0 && page->from == 0;
    }
    cJSON *students = json_set_array(book, "students");
    g_autoptr(DbCursor) row = db_select(
        db,
        "SELECT position, details, penalty, iif(id NOTNULL, json_object('points', score, 'reason',"
        " reason, 'author', author, 'time', created_at), NULL)"
        " FROM graded_students AS s LEFT JOIN decisions ON id = adjustment_id"
        " WHERE s.run_id = ?1 AND position >= ?2 ORDER BY position LIMIT ?3",
        INT(run), INT(from), INT(count));
    while (db_next(db, row))
        cJSON_AddItemToArray(students, read_student(db, book, row));
}

void book_explain(Db *db, cJSON *book)
{
    json_each (student, json_get(book, "students"))
        json_each (mark, json_get(student, "exercises"))
            results_explain(db, json_int(book, "run", 0), mark);
    json_each (pair, json_get(book, "similar"))
        json_each (side, json_get(pair, "sides"))
            json_set(side, "text",
                     results_source(db, json_int(side, "task_id", 0), json_text(side, "file")));
}

cJSON *book_read(Db *db, gint64 run, const BookPage *page)
{
    cJSON *book = db_row(
        db,
        "SELECT runs.id AS run, state, users.name AS user, label, options AS \"options:json\","
        " created_at, courses.name AS course, (SELECT max(id) FROM gradings AS earlier"
        "   JOIN runs ON id = earlier.run_id WHERE earlier.course_id = gradings.course_id"
        "   AND id < ?1 AND phase = 'done' AND state = 'done') AS previous, notes AS \"notes:json\""
        " FROM gradings JOIN runs ON runs.id = run_id JOIN users USING (uid)"
        " JOIN courses ON courses.id = course_id WHERE run_id = ?1",
        INT(run));
    if (!book)
        return NULL;
    bool compared = page->from == 0 && !page->alone;
    read_exercises(db, run, compared && !page->student, book);
    read_students(db, run, page, book);
    if (compared)
        json_set(book, "changes",
                 changes_since(db, json_int(book, "previous", 0), run, page->student));
    if (page->explained)
        book_explain(db, book);
    return book;
}
