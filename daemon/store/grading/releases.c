#include "store/grading/releases.h"

#include "grading/disclosure.h"
#include "spind/fault.h"
#include "store/grading/book.h"

gint64 releases_last_grading(Db *db, const char *assignment)
{
    return db_int(db,
                  "SELECT max(id) FROM gradings JOIN runs ON id = run_id"
                  " WHERE assignment = ?1 AND phase = 'done' AND state = 'done'",
                  TEXT(assignment));
}

cJSON *releases_open_until(Db *db, const char *assignment)
{
    return db_value(
        db,
        "SELECT json_quote(max(due)) FROM (SELECT due FROM assignments WHERE name = ?1"
        " UNION SELECT due FROM enrolments WHERE assignment = ?1) HAVING max(due) > datetime()",
        TEXT(assignment));
}

void releases_snapshot(Db *db, const char *assignment, gint64 run)
{
    db_change(db, "DELETE FROM releases WHERE assignment = ?1", TEXT(assignment));
    g_autoptr(cJSON) students = db_rows(
        db, "SELECT student, uid FROM graded_students WHERE run_id = ?1 AND uid NOTNULL", INT(run));
    json_each (student, students) {
        g_autoptr(cJSON) book =
            book_read(db, run, &(BookPage){json_text(student, "student"), .alone = true});
        disclosure_of_book(book);
        db_change(db, "INSERT INTO releases VALUES (?1, ?2, ?3)", TEXT(assignment),
                  INT(json_int(student, "uid", 0)), JSON(book));
    }
}

cJSON *releases_make(Db *db, const char *assignment)
{
    gint64 run = releases_last_grading(db, assignment);
    if (!run)
        return NULL;
    releases_snapshot(db, assignment, run);
    return db_row(
        db,
        "UPDATE assignments SET released_run = ?2, closed_after = ifnull(closed_after,"
        "  iif(due ISNULL, (SELECT max(id) FROM runs), NULL)) WHERE name = ?1 RETURNING ?2 AS run,"
        " (SELECT count(*) FROM handins WHERE assignment = ?1 AND run_id > ?2) AS newer,"
        " (SELECT count(*) FROM scores WHERE run_id = ?2 AND score ISNULL) AS unsettled",
        TEXT(assignment), INT(run));
}

bool releases_take_back(Db *db, const char *assignment)
{
    db_change(db, "DELETE FROM releases WHERE assignment = ?1", TEXT(assignment));
    return db_change(db,
                     "UPDATE assignments SET released_run = NULL, closed_after = NULL"
                     " WHERE name = ?1 AND released_run NOTNULL",
                     TEXT(assignment));
}

cJSON *releases_feedback(Db *db, const char *assignment, gint64 uid, GError **error)
{
    cJSON *book = db_value(db, "SELECT feedback FROM releases WHERE assignment = ?1 AND uid = ?2",
                           TEXT(assignment), INT(uid));
    if (!book) {
        fault(error, FAULT_INPUT,
              db_int(db, "SELECT released_run FROM assignments WHERE name = ?1", TEXT(assignment))
                  ? "the released marks of \"%s\" include no hand-in of yours"
                  : "the marks of \"%s\" are not released yet",
              assignment);
        return NULL;
    }
    /* Counterexamples are large and never change, so they are not a part of the snapshot. */
    book_explain(db, book);
    disclosure_of_book(book);
    return book;
}
