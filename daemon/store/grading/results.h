/* A graded task's results, with what their evidence says. */
#pragma once

#include "store/db.h"

/* Each has "test", "status", "expected", "kind" and "detail"; "suspicions" if its checker raised
 * any; "own" if it is an error of the student's own text; and, if asked for, "evidence". */
cJSON *results_of_task(Db *db, gint64 run, gint64 task, bool with_evidence);

/* Gives the tests of a mark that did not pass their "evidence", and the mark the "place" of its
 * flaw if it is invalid, the "sources" that those name, and which paths are the student's "own". */
void results_explain(Db *db, gint64 run, cJSON *mark);

/* The text of one of a task's files; NULL if there is none, or if it is too large to show. */
cJSON *results_source(Db *db, gint64 task, const char *path);
