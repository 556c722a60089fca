#include "store/assignments.h"

#include "spind/fault.h"
#include "spind/grading.h"
#include "spind/text.h"
#include "store/gradings.h"
#include "store/run_pages.h"

#include <string.h>

#define LONGEST_NAME 100
#define HANDIN_MOST_FILES 1000
#define HANDIN_MOST_MIB 8

/* Once marks are out the answers are known, so whatever comes after is late too. */
#define IS_LATE "(ifnull(created_at > due, 0) OR ifnull(runs.id > released_after, 0))"
#define RECEIPT "runs.id AS run, created_at AS time, hash, " IS_LATE " AS \"late:flag\""
#define FROM_HANDINS                                                                               \
    " FROM handins JOIN runs ON runs.id = run_id JOIN assignments ON assignments.name = "          \
    "assignment"
#define LAST_GRADING                                                                               \
    "(SELECT max(id) FROM gradings JOIN runs ON id = run_id"                                       \
    " WHERE course = '" ASSIGNMENT_COURSE "' || assignments.name AND state = 'done')"

bool assignments_find(Db *db, const char *name, GError **error)
{
    return db_int(db, "SELECT 1 FROM assignments WHERE name = ?1", TEXT(name)) ||
           fault(error, FAULT_INPUT, "there is no assignment \"%s\"; see `spinctl assignment list`",
                 name);
}

bool assignments_publish(Db *db, const char *name, gint64 rubric_run, const char *due,
                         GError **error)
{
    g_autofree char *printable = text_printable(name, false);
    if (!*name || strlen(name) > LONGEST_NAME || strcmp(name, printable) != 0)
        return fault(error, FAULT_INPUT, "an assignment's name is 1 to %d bytes of printable text",
                     LONGEST_NAME);
    if (due && !db_int(db, "SELECT datetime(?1) IS ?1", TEXT(due)))
        return fault(error, FAULT_INPUT, "due: must be a UTC time, as YYYY-MM-DD HH:MM:SS");
    db_change(db,
              "UPDATE runs SET kept = (id = ?2)"
              " WHERE id IN (?2, (SELECT rubric_run FROM assignments WHERE name = ?1))",
              TEXT(name), INT(rubric_run));
    db_change(db,
              "INSERT INTO assignments (name, rubric_run, due) VALUES (?1, ?2, ?3)"
              " ON CONFLICT DO UPDATE SET rubric_run = ?2, due = ifnull(?3, due)",
              TEXT(name), INT(rubric_run), TEXT(due));
    return true;
}

cJSON *assignments_list(Db *db, const Caller *caller)
{
    cJSON *list =
        db_rows(db,
                "SELECT name, due, released_run NOTNULL AS \"released:flag\","
                " iif(?1, (SELECT count(DISTINCT uid) FROM handins JOIN runs ON id = run_id"
                "   WHERE assignment = name), NULL) AS students,"
                " iif(?1, " LAST_GRADING ", NULL) AS graded_run FROM assignments ORDER BY rowid",
                INT(caller->staff));
    json_each (assignment, list)
        json_set(assignment, "handins",
                 db_rows(db,
                         "SELECT " RECEIPT FROM_HANDINS
                         " WHERE assignment = ?1 AND uid = ?2 ORDER BY runs.id",
                         TEXT(json_text(assignment, "name")), INT(caller->uid)));
    return list;
}

cJSON *assignments_files(Db *db, const char *name, const char *part, Message *message)
{
    g_autoptr(cJSON) task =
        db_row(db,
               "SELECT run_id, id FROM assignments JOIN tasks ON run_id = rubric_run"
               " WHERE assignments.name = ?1 AND tasks.name = ?2",
               TEXT(name), TEXT(part));
    return run_pages_files(db, json_int(task, "run_id", 0), json_int(task, "id", 0), message);
}

/* What `sha256sum FILES | sha256sum` prints, so that a student can check a receipt. A damaged
 * file is refused here, where it cannot keep a class from being graded. */
static char *hash_files(Db *db, gint64 task, GError **error)
{
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autoptr(DbCursor) file =
        db_select(db,
                  "SELECT path, data FROM task_files JOIN blobs ON id = blob_id"
                  " WHERE task_id = ?1 ORDER BY path",
                  INT(task));
    while (db_next(db, file)) {
        g_autoptr(GBytes) blob = db_bytes(file, 1);
        g_autoptr(GBytes) content = blob_unpack(blob, error);
        if (!content)
            return NULL;
        g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content);
        if (strcmp(db_text(file, 0), KEEP_ENTRY) != 0)
            g_string_append_printf(listing, "%s  %s\n", hash, db_text(file, 0));
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, listing->str, listing->len);
}

bool assignments_hand_in(Db *db, const char *name, gint64 run, GError **error)
{
    gint64 task = db_int(db, "SELECT min(id) FROM tasks WHERE run_id = ?1", INT(run));
    if (db_int(db,
               "SELECT count(*) > ?2 OR total(size) > ?3"
               " FROM task_files JOIN blobs ON id = blob_id WHERE task_id = ?1",
               INT(task), INT(HANDIN_MOST_FILES), INT(HANDIN_MOST_MIB * MIB)))
        return fault(error, FAULT_LIMIT, "a hand-in may have at most %d files and %d MiB",
                     HANDIN_MOST_FILES, HANDIN_MOST_MIB);
    g_autofree char *hash = hash_files(db, task, error);
    if (!hash)
        return false;
    db_change(db, "INSERT INTO handins VALUES (?1, ?2, ?3, ?4)", INT(run), TEXT(name), INT(task),
              TEXT(hash));
    db_change(db, "UPDATE runs SET kept = 1 WHERE id = ?1", INT(run));
    return true;
}

cJSON *assignments_receipt(Db *db, gint64 run)
{
    return db_row(db, "SELECT assignment, due, " RECEIPT FROM_HANDINS " WHERE run_id = ?1",
                  INT(run));
}

cJSON *assignments_counted(Db *db, const char *name, bool latest)
{
    return db_rows(db,
                   "SELECT * FROM (SELECT users.name AS student, uid, task_id, " RECEIPT ","
                   "  row_number() OVER (PARTITION BY uid"
                   "    ORDER BY NOT ?2 AND " IS_LATE ", runs.id DESC) AS rank,"
                   "  max(runs.id) OVER (PARTITION BY uid) AS last_run" FROM_HANDINS
                   "  JOIN users USING (uid) WHERE assignment = ?1) WHERE rank = 1 ORDER BY uid",
                   TEXT(name), INT(latest));
}

cJSON *assignments_release(Db *db, const char *name)
{
    return db_row(db,
                  "UPDATE assignments SET released_run = " LAST_GRADING ","
                  " released_after = ifnull(released_after, (SELECT max(id) FROM runs))"
                  " WHERE name = ?1 AND " LAST_GRADING " NOTNULL RETURNING released_run AS run,"
                  " (SELECT count(*) FROM handins WHERE assignment = ?1 AND run_id > released_run)"
                  " AS newer",
                  TEXT(name));
}

cJSON *assignments_feedback(Db *db, const char *name, const Caller *caller, GError **error)
{
    gint64 run = db_int(db, "SELECT released_run FROM assignments WHERE name = ?1", TEXT(name));
    g_autoptr(cJSON) own = db_row(
        db, "SELECT student FROM graded_students WHERE run_id = ?1 AND details ->> 'uid' = ?2",
        INT(run), INT(caller->uid));
    cJSON *book = own ? gradings_page(db, run, json_text(own, "student"), 0) : NULL;
    if (!book) {
        fault(error, FAULT_INPUT,
              run ? "the released marks of \"%s\" include no hand-in of yours"
                  : "the marks of \"%s\" are not released yet",
              name);
        return NULL;
    }
    /* These tell of other students, and of marks that were never released. */
    json_set_array(book, "notes");
    json_set(book, "previous", NULL);
    json_set(book, "label", NULL);
    return book;
}
