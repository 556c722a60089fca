/* What students see of their marks: a snapshot, which only the next release changes. */
#pragma once

#include "store/db.h"

/* The last finished grading of the assignment's hand-ins, or 0. */
gint64 releases_last_grading(Db *db, const char *assignment);
/* The latest date, extensions included, if it is still to come; otherwise NULL. */
cJSON *releases_open_until(Db *db, const char *assignment);

/* Releases that last grading. Returns its "run", the number of "newer" hand-ins and that of
 * "unsettled" marks; NULL if there is no such run. */
cJSON *releases_make(Db *db, const char *assignment);
void releases_snapshot(Db *db, const char *assignment, gint64 run);
/* False if there was nothing to take back. */
bool releases_take_back(Db *db, const char *assignment);

/* The student's own gradebook. */
cJSON *releases_feedback(Db *db, const char *assignment, gint64 uid, GError **error);
