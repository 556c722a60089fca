/* Whose mark a regrade moved, and why. */
#pragma once

#include "store/db.h"

/* `previous` may be 0, and `student` NULL for all. */
cJSON *changes_since(Db *db, gint64 previous, gint64 run, const char *student);
