/* The way of a grading. Its run goes through phases, and the transaction that stores the last
 * result of one phase adds the tasks of the next, so a crash loses nothing:
 *
 *     reading    a worker finds out whose files are whose, and matches each hand-in   (trial.h,
 * roll.h) trying     each reference meets its own tests; a review or a publication ends here
 * (trial.h) marking    the answers, held back so far, are checked and marked one by one (marking.h)
 *     comparing  wrong formulas are grouped by meaning, and similar models paired     (comparing.h)
 */
#pragma once

#include "store/db.h"

typedef struct {
    const char *purpose;   /* review, publish or grade */
    gint64 rubric_task;    /* holds the rubric's files; the run has it already */
    const cJSON *settings; /* to publish: see assignments_check_settings */
} GradingPlan;

/* Makes a run a grading. To grade, call roll_store next. */
bool gradings_create(Db *db, gint64 run, const GradingPlan *plan, GError **error);
/* For a run that has copied all tasks of the graded run `original`: keeps its trial, and checks its
 * answers again. */
bool gradings_repeat(Db *db, gint64 original, gint64 run, GError **error);

/* After a result of any run's task was stored. Work that this gives rise to is appended to `more`.
 */
void gradings_go_on(Db *db, gint64 run, gint64 task, GArray *more);

bool gradings_marks_a_class(Db *db, gint64 run);
/* Fails unless the run marks a class by a rubric that was not refused. */
bool gradings_require_class(Db *db, gint64 run, GError **error);
