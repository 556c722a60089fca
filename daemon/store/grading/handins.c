#include "store/grading/handins.h"

#include "spind/fault.h"
#include "spind/grading.h"
#include "spind/text.h"
#include "store/run_pages.h"
#include "store/runs.h"

#include <math.h>
#include <string.h>

#define OWN_DUE HANDINS_OWN_DUE("?1", "?2")

/* Without a date, the first release closes an assignment, since the answers are then known. */
#define SELECT_HANDINS                                                                             \
    "WITH terms AS MATERIALIZED (SELECT ifnull(own, due) AS due,"                                  \
    "  iif(own ISNULL, closed_after, NULL) AS closed_after, late_penalty"                          \
    "  FROM (SELECT *, " OWN_DUE " AS own FROM assignments WHERE name = ?1))"                      \
    "SELECT run_id AS run, created_at AS time, hash,"                                              \
    " ifnull(created_at > due, 0) OR ifnull(run_id > closed_after, 0) AS \"late:flag\","           \
    " assignment, due, task_id, late_penalty,"                                                     \
    " unixepoch(created_at) - unixepoch(due) AS seconds_late"                                      \
    " FROM terms, handins JOIN runs ON id = run_id"                                                \
    " WHERE assignment = ?1 AND handins.uid IN " HANDINS_MATES("?1", "?2") " ORDER BY run_id"

#define SECONDS_A_DAY 86400.0

static cJSON *load(Db *db, const char *assignment, gint64 uid)
{
    return db_rows(db, SELECT_HANDINS, TEXT(assignment), INT(uid));
}

static cJSON *receipt_of(const cJSON *handin)
{
    cJSON *receipt = cJSON_CreateObject();
    for (const char *const *key = WORDS("run", "time", "hash", "late"); *key; key++)
        json_set_copy(receipt, *key, json_get(handin, *key));
    return receipt;
}

static const cJSON *last_of(const cJSON *handins)
{
    return json_first(handins) ? json_first(handins)->prev : NULL;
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

bool handins_add(Db *db, const char *assignment, gint64 run, gint64 base, GError **error)
{
    gint64 task = runs_first_task(db, run);
    gint64 uid = db_int(db, "SELECT uid FROM runs WHERE id = ?1", INT(run));
    if (db_int(db,
               "SELECT count(*) > ?2 OR total(size) > ?3"
               " FROM task_files JOIN blobs ON id = blob_id WHERE task_id = ?1",
               INT(task), INT(HANDIN_MOST_FILES), INT(HANDIN_MOST_MIB * MIB)))
        return fault(error, FAULT_LIMIT, "a hand-in may have at most %d files and %d MiB",
                     HANDIN_MOST_FILES, HANDIN_MOST_MIB);
    g_autoptr(cJSON) earlier = load(db, assignment, uid);
    if (base >= 0 && base != json_int(last_of(earlier), "run", 0))
        return fault(error, FAULT_INPUT,
                     "another hand-in of yours or your group's has just come in; hand in again");
    g_autofree char *hash = hash_files(db, task, error);
    if (!hash)
        return false;
    db_change(db, "INSERT INTO handins VALUES (?1, ?2, ?3, ?4, ?5)", INT(run), TEXT(assignment),
              INT(uid), INT(task), TEXT(hash));
    db_change(db, "UPDATE runs SET kept = 1 WHERE id = ?1", INT(run));
    return true;
}

cJSON *handins_receipt(Db *db, gint64 run)
{
    g_autoptr(cJSON) own =
        db_row(db, "SELECT assignment, uid FROM handins WHERE run_id = ?1", INT(run));
    g_autoptr(cJSON) handins = load(db, json_text(own, "assignment"), json_int(own, "uid", -1));
    json_each (handin, handins)
        if (json_int(handin, "run", 0) == run) {
            cJSON *receipt = receipt_of(handin);
            json_set_copy(receipt, "assignment", json_get(handin, "assignment"));
            json_set_copy(receipt, "due", json_get(handin, "due"));
            return receipt;
        }
    return NULL;
}

cJSON *handins_of(Db *db, const char *assignment, gint64 uid)
{
    g_autoptr(cJSON) handins = load(db, assignment, uid);
    cJSON *receipts = cJSON_CreateArray();
    json_each (handin, handins)
        cJSON_AddItemToArray(receipts, receipt_of(handin));
    return receipts;
}

void handins_send_last(Db *db, const char *assignment, gint64 uid, Message *message)
{
    g_autoptr(cJSON) handins = load(db, assignment, uid);
    gint64 run = json_int(last_of(handins), "run", 0);
    json_set_number(message->head, "base", run);
    json_set(message->head, "files",
             run_pages_files(db, run, json_int(last_of(handins), "task_id", 0), message));
}

static const cJSON *counted_of(const cJSON *handins, bool latest)
{
    const cJSON *on_time = NULL;
    json_each (handin, handins)
        if (!latest && !json_flag(handin, "late"))
            on_time = handin;
    return on_time ? on_time : last_of(handins);
}

cJSON *handins_list(Db *db, const char *assignment, bool latest)
{
    g_autoptr(cJSON) students = db_rows(
        db,
        "SELECT name, uid FROM users WHERE uid IN (SELECT uid FROM handins WHERE assignment = ?1"
        " UNION SELECT uid FROM enrolments WHERE assignment = ?1) ORDER BY uid",
        TEXT(assignment));
    cJSON *rows = cJSON_CreateArray();
    json_each (student, students) {
        g_autoptr(cJSON) handins = load(db, assignment, json_int(student, "uid", -1));
        const cJSON *counted = counted_of(handins, latest);
        if (!counted)
            continue;
        cJSON *row = receipt_of(counted);
        cJSON_AddItemToArray(rows, row);
        json_set_copy(row, "student", json_get(student, "name"));
        json_set_copy(row, "uid", json_get(student, "uid"));
        json_set_copy(row, "task_id", json_get(counted, "task_id"));
        json_set_copy(row, "last_run", json_get(last_of(handins), "run"));
    }
    return rows;
}

CountedHandin handins_describe_counted(Db *db, const char *assignment, gint64 uid, bool latest,
                                       cJSON *student)
{
    g_autoptr(cJSON) handins = load(db, assignment, uid);
    const cJSON *counted = counted_of(handins, latest);
    if (!counted)
        return (CountedHandin){0};
    json_set(student, "handin", receipt_of(counted));
    json_set_flag(student, "late", json_flag(counted, "late"));
    cJSON *notes = json_set_array(student, "notes");
    if (counted != last_of(handins)) {
        g_autofree char *note =
            g_strdup_printf("a late hand-in, run %" G_GINT64_FORMAT ", is kept but not marked",
                            json_int(last_of(handins), "run", 0));
        json_append_text(notes, note);
    }
    double days = json_flag(counted, "late")
                      ? MAX(1, ceil(json_number(counted, "seconds_late", 0) / SECONDS_A_DAY))
                      : 0;
    return (CountedHandin){json_int(counted, "task_id", 0),
                           MIN(1, days * json_number(counted, "late_penalty", 0) / 100)};
}
