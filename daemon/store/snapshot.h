/* A consistent copy of the database, made while others go on writing. */
#pragma once

#include "store/db.h"

/* Returns the descriptor of a file without a name, on the file system of `folder`, or -1. The copy
 * is gone once the descriptor is closed, however that happens. A damaged database gives none. */
int snapshot_take(Db *db, const char *folder, GError **error);
