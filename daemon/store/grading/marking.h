/* Lets the answers be checked, and writes each mark when its last test is decided. */
#pragma once

#include "store/db.h"

/* Gives each model's task the tests that the trial spelt out, and lets all answers into the queue.
 */
void marking_begin(Db *db, gint64 run);

/* Does nothing unless the task is an answer, and all of its results are in. */
void marking_note_result(Db *db, gint64 run, gint64 task);
