/* Published rubrics and what students hand in against them. Functions that take a name expect one
 * that assignments_find has accepted. */
#pragma once

#include "caller.h"
#include "spind/message.h"
#include "store/db.h"

bool assignments_find(Db *db, const char *name, GError **error);
/* Adds an assignment, or gives it another rubric. A NULL `due` leaves the date as it was. */
bool assignments_publish(Db *db, const char *name, gint64 rubric_run, const char *due,
                         GError **error);
/* Each with the caller's own receipts; for staff, also with counts. */
cJSON *assignments_list(Db *db, const Caller *caller);
/* Adds the files of the part "public" or "rubric" to the message, and returns their listing. */
cJSON *assignments_files(Db *db, const char *name, const char *part, Message *message);

/* Records the files of the run's first task as a hand-in. */
bool assignments_hand_in(Db *db, const char *name, gint64 run, GError **error);
/* NULL if the run is no hand-in. */
cJSON *assignments_receipt(Db *db, gint64 run);
/* For each student, the last hand-in on time or else the last; with `latest`, simply the last. */
cJSON *assignments_counted(Db *db, const char *name, bool latest);

/* Shows students the marks of the last finished grading. Returns "run", and as "newer" the number
 * of hand-ins since; NULL if there is no such run. */
cJSON *assignments_release(Db *db, const char *name);
/* The caller's own page of the released gradebook. */
cJSON *assignments_feedback(Db *db, const char *name, const Caller *caller, GError **error);
