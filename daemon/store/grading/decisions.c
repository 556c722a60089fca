#include "store/grading/decisions.h"

#include "spind/fault.h"

#include <math.h>
#include <string.h>

#define LONGEST_REASON 4000
#define MOST_ADJUSTMENT 1e6

/* An identity from format 1 is the start of today's. */
#define SAME_IDENTITY(a, b) "(instr(" a ", " b ") = 1 OR instr(" b ", " a ") = 1)"
#define SAME_AS_DECIDED SAME_IDENTITY("e.identity", "d.identity")
#define SAME_AS_EARLIER SAME_IDENTITY("e.identity", "e2.identity")
#define SAME_AS_GIVEN SAME_IDENTITY("e.identity", "?6")

#define FROM_MARKS                                                                                 \
    " FROM graded_students AS s CROSS JOIN exercises AS e ON e.run_id = s.run_id"                  \
    " CROSS JOIN marks AS m ON m.run_id = s.run_id AND m.student = s.position"                     \
    " AND m.exercise = e.position"

/* The earlier decisions `d` on students `s` of the grading ?1. Two courses that were both given a
 * name share nothing. */
#define FROM_CANDIDATES                                                                            \
    " FROM gradings AS now JOIN courses AS ours ON ours.id = now.course_id"                        \
    " CROSS JOIN graded_students AS s ON s.run_id = now.run_id"                                    \
    " CROSS JOIN decisions AS d ON d.student = s.student"                                          \
    " CROSS JOIN gradings AS seen ON seen.run_id = d.run_id"                                       \
    " CROSS JOIN courses AS theirs ON theirs.id = seen.course_id"                                  \
    " AND (theirs.id = ours.id OR NOT (theirs.named AND ours.named))"

/* The answers that the grading ?2 has in common with ?1. */
#define SHARED_ANSWERS                                                                             \
    FROM_MARKS " CROSS JOIN graded_students AS s2 ON s2.run_id = ?2 AND s2.student = s.student"    \
               " CROSS JOIN exercises AS e2 ON e2.run_id = ?2 AND e2.name = e.name"                \
               " CROSS JOIN marks AS m2 ON m2.run_id = ?2 AND m2.student = s2.position"            \
               " AND m2.exercise = e2.position AND m2.digest IS m.digest WHERE s.run_id = ?1"

/* A class under another path is known by its work: it has most of the earlier one's answers. */
static bool is_same_class(Db *db, gint64 run, gint64 earlier, GHashTable *known)
{
    void *key = GSIZE_TO_POINTER(earlier);
    if (!g_hash_table_contains(known, key)) {
        gint64 shared = db_int(db, "SELECT count(m.digest)" SHARED_ANSWERS, INT(run), INT(earlier));
        gint64 all = db_int(db, "SELECT count(digest) FROM marks WHERE run_id = ?1", INT(earlier));
        g_hash_table_insert(known, key, GINT_TO_POINTER(2 * shared > all));
    }
    return g_hash_table_lookup(known, key);
}

static void tie(Db *db, gint64 run, const cJSON *candidate, bool stale)
{
    bool withdrawn = json_flag(candidate, "withdrawn");
    db_change(db,
              "UPDATE marks SET decision_id = ?4, stale = ?5"
              " WHERE run_id = ?1 AND student = ?2 AND exercise = ?3",
              INT(run), INT(json_int(candidate, "student", 0)),
              INT(json_int(candidate, "exercise", 0)),
              db_id(withdrawn ? 0 : json_int(candidate, "id", 0)), INT(stale && !withdrawn));
}

/* Each replaces the one before it, and those about this very work come last. A confirmation of
 * other work means nothing here: if this work gives cause for doubt, it is held for that. */
static void carry_over_marks(Db *db, gint64 run)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autoptr(cJSON) candidates =
        db_rows(db,
                "SELECT d.id, d.run_id AS seen, s.position AS student, e.position AS exercise,"
                " d.kind = 'confirm' AS \"confirms:flag\", d.score ISNULL AS \"withdrawn:flag\","
                " ifnull(theirs.id = ours.id OR d.digest = m.digest, 0) AS \"related:flag\","
                " d.digest IS m.digest AND " SAME_AS_DECIDED " AS \"fits:flag\"" FROM_CANDIDATES
                " CROSS JOIN exercises AS e ON e.run_id = ?1 AND e.name = d.exercise"
                " CROSS JOIN marks AS m ON m.run_id = ?1 AND m.student = s.position"
                " AND m.exercise = e.position"
                " WHERE now.run_id = ?1 ORDER BY \"fits:flag\", d.id",
                INT(run));
    json_each (candidate, candidates) {
        bool fits = json_flag(candidate, "fits");
        if (!fits && json_flag(candidate, "confirms"))
            json_set_flag(candidate, "withdrawn", true);
        if (json_flag(candidate, "related") ||
            is_same_class(db, run, json_int(candidate, "seen", 0), known))
            tie(db, run, candidate, !fits);
    }
}

/* A path may be used again for other work, so there the student must still have some of the same.
 */
static void carry_over_adjustments(Db *db, gint64 run)
{
    g_autoptr(cJSON) candidates =
        db_rows(db,
                "SELECT iif(d.score ISNULL, 0, d.id) AS id, d.run_id AS seen, d.student,"
                " theirs.id = ours.id AND ours.named AS \"sure:flag\"" FROM_CANDIDATES
                " WHERE now.run_id = ?1 AND d.kind = 'adjust' ORDER BY d.id",
                INT(run));
    json_each (candidate, candidates) {
        DbValue student = TEXT(json_text(candidate, "student"));
        if (json_flag(candidate, "sure") ||
            db_int(db,
                   "SELECT count(m.digest) OR sum(" SAME_AS_EARLIER ") ="
                   " (SELECT count(*) FROM exercises WHERE run_id = ?1)" SHARED_ANSWERS
                   " AND s.student = ?3",
                   INT(run), INT(json_int(candidate, "seen", 0)), student))
            db_change(
                db,
                "UPDATE graded_students SET adjustment_id = ?3 WHERE run_id = ?1 AND student = ?2",
                INT(run), student, db_id(json_int(candidate, "id", 0)));
    }
}

void decisions_carry_over(Db *db, gint64 run)
{
    carry_over_marks(db, run);
    carry_over_adjustments(db, run);
}

static cJSON *find_mark(Db *db, gint64 run, const Decision *decision, GError **error)
{
    cJSON *mark =
        db_row(db,
               "SELECT digest, identity, computed, problem, confirm AS \"confirm:flag\","
               " round(points + test_points, 12) AS max"
               " FROM graded_students AS s, exercises AS e, scores AS m"
               " WHERE s.run_id = ?1 AND s.student = ?2 AND e.run_id = ?1 AND e.name = ?3"
               " AND m.run_id = ?1 AND m.student = s.position AND m.exercise = e.position",
               INT(run), TEXT(decision->student), TEXT(decision->exercise));
    if (!mark)
        fault(error, FAULT_INPUT, "the run has no exercise \"%s\"", decision->exercise);
    return mark;
}

static bool check_score(const Decision *decision, const cJSON *mark, double *score, GError **error)
{
    double most = json_number(mark, "max", 0);
    if (strcmp(decision->kind, "confirm") != 0)
        return decision->withdraws || (*score >= 0 && *score <= most) ||
               fault(error, FAULT_INPUT, "the score must be a number from 0 to %g", most);
    *score = json_number(mark, "computed", NAN);
    if (!json_flag(mark, "confirm"))
        return fault(error, FAULT_INPUT, "this mark is not held; `spinctl override` sets another");
    return !isnan(*score) ||
           fault(error, FAULT_INPUT, "no mark is proposed; give one with `spinctl override`");
}

static gint64 record(Db *db, gint64 run, const Caller *author, const Decision *decision,
                     const cJSON *mark, double score)
{
    return db_insert(
        db,
        "INSERT INTO decisions (kind, run_id, student, exercise, digest, identity, score,"
        " author, reason) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, nullif(trim(?9), ''))",
        TEXT(decision->kind), INT(run), TEXT(decision->student),
        TEXT(mark ? decision->exercise : NULL), TEXT(json_text(mark, "digest")),
        TEXT(json_text(mark, "identity")), db_number(decision->withdraws ? NAN : score),
        TEXT(author->name), TEXT(decision->reason));
}

#define RUNS_OF_COURSE                                                                             \
    "(SELECT run_id FROM gradings WHERE course_id = (SELECT course_id FROM gradings"               \
    " WHERE run_id = ?1))"

static bool decide_mark(Db *db, gint64 run, const Caller *author, const Decision *decision,
                        GError **error)
{
    g_autoptr(cJSON) mark = find_mark(db, run, decision, error);
    double score = decision->score;
    if (!mark || !check_score(decision, mark, &score, error))
        return false;
    gint64 id = record(db, run, author, decision, mark, score);
    db_change(db,
              "UPDATE marks SET decision_id = ?2, stale = 0 WHERE (run_id, student, exercise) IN"
              " (SELECT m.run_id, m.student, m.exercise" FROM_MARKS
              " WHERE s.run_id IN " RUNS_OF_COURSE
              " AND s.student = ?3 AND e.name = ?4 AND m.digest IS ?5 AND " SAME_AS_GIVEN ")",
              INT(run), db_id(decision->withdraws ? 0 : id), TEXT(decision->student),
              TEXT(decision->exercise), TEXT(json_text(mark, "digest")),
              TEXT(json_text(mark, "identity")));
    return true;
}

static bool adjust(Db *db, gint64 run, const Caller *author, const Decision *decision,
                   GError **error)
{
    if (!decision->withdraws && !(fabs(decision->score) <= MOST_ADJUSTMENT))
        return fault(error, FAULT_INPUT, "the points must be a number from %.0f to %.0f",
                     -MOST_ADJUSTMENT, MOST_ADJUSTMENT);
    record(db, run, author, decision, NULL, decision->score);
    g_autoptr(cJSON) runs =
        db_rows(db, "SELECT run_id FROM " RUNS_OF_COURSE " WHERE run_id >= ?1", INT(run));
    json_each (row, runs)
        carry_over_adjustments(db, json_int(row, "run_id", 0));
    return true;
}

bool decisions_add(Db *db, gint64 run, const Caller *author, const Decision *decision,
                   GError **error)
{
    if (!db_int(db,
                "SELECT phase IN ('marking', 'comparing', 'done') FROM gradings WHERE run_id = ?1",
                INT(run)))
        return fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " has no marks yet", run);
    if (!db_int(db, "SELECT 1 FROM graded_students WHERE run_id = ?1 AND student = ?2", INT(run),
                TEXT(decision->student)))
        return fault(error, FAULT_INPUT, "the run has no student \"%s\"", decision->student);
    g_autofree char *reason = g_strstrip(g_strdup(decision->reason));
    if ((!*reason && strcmp(decision->kind, "confirm") != 0) || strlen(reason) > LONGEST_REASON)
        return fault(error, FAULT_INPUT, "give a --reason, of at most %d bytes", LONGEST_REASON);
    return (strcmp(decision->kind, "adjust") == 0 ? adjust : decide_mark)(db, run, author, decision,
                                                                          error);
}
