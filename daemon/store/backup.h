/* A consistent copy of a sound database, made while others go on writing. */
#pragma once

#include "store/db.h"

/* Reads all of the database: its pages and indexes, and each stored file against its hash. */
bool backup_verify(Db *db, GError **error);

/* Returns the descriptor of a file without a name, on the file system of `folder`, or -1. The copy
 * is gone once the descriptor is closed, however that happens. A damaged database gives none. */
int backup_take(Db *db, const char *folder, GError **error);
