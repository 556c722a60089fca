/* Tries a rubric on its own reference answers before anything is marked by it. */
#pragma once

#include "store/db.h"

/* Once the rubric is read: adds a task for each exercise. False if the rubric is refused. */
bool trial_begin(Db *db, gint64 run);
/* Once those have ended: writes the exercises. False if any has a flaw. */
bool trial_conclude(Db *db, gint64 run);

/* {"run", "sound", "refusal", "exercises"}, or NULL if the run tries no rubric. An exercise has the
 * keys of docs/marks.md, the lines "flaws" and "notes", and what a review or a publication adds. */
cJSON *trial_report(Db *db, gint64 run);
