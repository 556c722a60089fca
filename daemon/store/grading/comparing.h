/* Compares the answers of a class with each other. No mark depends on it. */
#pragma once

#include "store/db.h"

/* Adds a task for each exercise that has answers to compare. */
void comparing_begin(Db *db, gint64 run);
/* Stores what they found. */
void comparing_conclude(Db *db, gint64 run);

/* Groups the wrong formulas here and now, where there is no worker to ask. */
void comparing_at_once(Db *db, gint64 run);
