/* Brings a database to the current format. */
#pragma once

#include "store/db.h"

typedef void Migration(Db *db);

/* `schema` makes an empty database current. `steps[i]` takes format i + 1 to i + 2; the list ends
 * with NULL. All steps happen in one transaction, so a failure changes nothing. */
bool migrate(Db *db, const char *schema, Migration *const *steps, GError **error);
