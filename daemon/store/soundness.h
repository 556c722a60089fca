/* Whether a database is whole. */
#pragma once

#include "store/db.h"

/* Reads all of it: its pages and indexes, and each stored file against its hash. */
bool soundness_check(Db *db, GError **error);
