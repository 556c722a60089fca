#include "store/grading/gradings.h"

#include "spind/fault.h"
#include "spind/grading.h"
#include "store/grading/assignments.h"
#include "store/grading/comparing.h"
#include "store/grading/decisions.h"
#include "store/grading/marking.h"
#include "store/grading/roll.h"
#include "store/grading/trial.h"
#include "store/queue.h"
#include "store/runs.h"

#include <string.h>

bool gradings_create(Db *db, gint64 run, const GradingPlan *plan, GError **error)
{
    db_change(
        db, "INSERT INTO gradings (run_id, purpose, rubric_task, settings) VALUES (?1, ?2, ?3, ?4)",
        INT(run), TEXT(plan->purpose), INT(plan->rubric_task), JSON(plan->settings));
    return db_change(db,
                     "INSERT OR IGNORE INTO exercises (run_id, position, name)"
                     " SELECT ?1, key, value FROM tasks, json_each(spec, '$.exercises')"
                     " WHERE tasks.id = ?2 AND run_id = ?1 AND json_each.type = 'text'",
                     INT(run), INT(plan->rubric_task)) ||
           fault(error, FAULT_INPUT,
                 "the request has no rubric; spinctl must be of the same release as spind");
}

bool gradings_marks_a_class(Db *db, gint64 run)
{
    return db_int(db, "SELECT purpose = 'grade' FROM gradings WHERE run_id = ?1", INT(run));
}

bool gradings_require_class(Db *db, gint64 run, GError **error)
{
    if (!gradings_marks_a_class(db, run))
        return fault(error, FAULT_INPUT, "run %" G_GINT64_FORMAT " does not grade a class", run);
    return !db_int(db, "SELECT phase = 'refused' FROM gradings WHERE run_id = ?1", INT(run)) ||
           fault(error, FAULT_INPUT,
                 "run %" G_GINT64_FORMAT " has no marks, since its rubric was refused", run);
}

bool gradings_repeat(Db *db, gint64 original, gint64 run, GError **error)
{
    if (!db_change(db,
                   "INSERT INTO gradings (run_id, purpose, phase, course_id, assignment, notes)"
                   " SELECT ?2, purpose, 'marking', course_id, assignment, notes FROM gradings"
                   " WHERE run_id = ?1 AND phase IN ('marking', 'comparing', 'done')",
                   INT(original), INT(run)))
        return fault(error, FAULT_INPUT,
                     "the rubric of run %" G_GINT64_FORMAT " did not pass its trial; grade again",
                     original);
    db_change(
        db,
        "INSERT INTO exercises SELECT ?2, position, name, NULL, layout, kind, points, partial,"
        " test_points, identity, description, resolved, review, NULL FROM exercises"
        " WHERE run_id = ?1",
        INT(original), INT(run));
    roll_copy(db, original, run);
    /* The rubric stays, so that a class without any answer has a task too. */
    db_change(db,
              "DELETE FROM tasks WHERE run_id = ?1 AND name != '" RUBRIC_TASK "'"
              " AND NOT EXISTS (SELECT 1 FROM marks WHERE task_id = tasks.id)",
              INT(run));
    decisions_carry_over(db, run);
    return true;
}

static bool has_purpose(Db *db, gint64 run, const char *purpose)
{
    return db_int(db, "SELECT purpose = ?2 FROM gradings WHERE run_id = ?1", INT(run),
                  TEXT(purpose));
}

/* Each ends its phase, and returns the next. */
static const char *end_reading(Db *db, gint64 run)
{
    return trial_begin(db, run) ? "trying" : "refused";
}

static const char *end_trying(Db *db, gint64 run)
{
    if (!trial_conclude(db, run))
        return "refused";
    if (has_purpose(db, run, "publish"))
        assignments_publish(db, run);
    if (!has_purpose(db, run, "grade"))
        return "done";
    roll_take_matches(db, run);
    decisions_carry_over(db, run);
    marking_begin(db, run);
    return "marking";
}

static const char *end_marking(Db *db, gint64 run)
{
    comparing_begin(db, run);
    return "comparing";
}

static const char *end_comparing(Db *db, gint64 run)
{
    comparing_conclude(db, run);
    return "done";
}

enum { READING, TRYING, MARKING, COMPARING, OVER };

static const struct {
    const char *name;
    const char *(*end)(Db *db, gint64 run);
} PHASES[OVER] = {{"reading", end_reading},
                  {"trying", end_trying},
                  {"marking", end_marking},
                  {"comparing", end_comparing}};

static int phase_named(const char *name)
{
    int phase = 0;
    while (phase < OVER && strcmp(PHASES[phase].name, name) != 0)
        phase++;
    return phase;
}

static int find_phase(Db *db, gint64 run, bool *ended)
{
    g_autoptr(DbCursor) row =
        db_select(db,
                  "SELECT phase, state = 'done' FROM gradings JOIN runs"
                  " ON id = run_id WHERE run_id = ?1 AND state != 'cancelled'",
                  INT(run));
    if (!db_next(db, row))
        return OVER;
    *ended = sqlite3_column_int(row, 1);
    return phase_named(db_text(row, 0));
}

void gradings_go_on(Db *db, gint64 run, gint64 task, GArray *more)
{
    bool ended = false;
    int phase = find_phase(db, run, &ended);
    if (phase == MARKING)
        marking_note_result(db, run, task);
    while (ended && phase != OVER) {
        const char *next = PHASES[phase].end(db, run);
        db_change(db, "UPDATE gradings SET phase = ?2 WHERE run_id = ?1", INT(run), TEXT(next));
        if (strcmp(next, "refused") == 0)
            db_change(db, "UPDATE runs SET kept = 0 WHERE id = ?1", INT(run));
        phase = phase_named(next);
        ended = !runs_reopen(db, run);
        if (!ended)
            queue_collect(db, run, more);
    }
}
