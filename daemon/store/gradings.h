/* Runs that mark a class: their students, their marks and the overrides. */
#pragma once

#include "caller.h"
#include "store/db.h"

/* Makes a run whose tasks are stored a graded one. `class` is JSON text: "notes", and "students"
 * with a unique "student" each. */
void gradings_create(Db *db, gint64 run, const char *course, const char *class);
/* For a run that repeats all the tasks of the graded run `original`. */
void gradings_copy(Db *db, gint64 original, gint64 run);
/* NULL and an error unless the run is graded. */
char *gradings_course(Db *db, gint64 run, GError **error);

/* The gradebook of docs/marks.md with a page of its students, from the index `from` on. `student`
 * (may be NULL) leaves only that one. */
cJSON *gradings_page(Db *db, gint64 run, const char *student, gint64 from);

/* `override` gives "student", "task", "reason" and "score", which is null to withdraw one. */
bool gradings_override(Db *db, gint64 run, const Caller *author, const cJSON *override,
                       GError **error);
