/* Which id goes with a name that the gateway gives. */
#pragma once

#include "store/db.h"

#define NO_UID (-1)

/* One who first came without an account keeps the id that they got then, in the shell too. Others
 * have their account's, which may be NO_UID. The result is NO_UID for a stranger. */
gint64 users_find(Db *db, const char *name, gint64 account);
/* The same, but a stranger gets a new id. */
gint64 users_admit(Db *db, const char *name);
bool users_has(Db *db, gint64 uid);
