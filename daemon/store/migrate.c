#include "store/migrate.h"

#include "spind/fault.h"

#define APPLICATION_ID 0x53504E44

static bool upgrade(Db *db, const char *schema, Migration *const *steps, GError **error)
{
    gint64 version = db_int(db, "PRAGMA user_version");
    gint64 current = 1;
    while (steps[current - 1])
        current++;
    bool empty = !db_int(db, "SELECT count(*) FROM sqlite_schema");
    bool ours = version > 0 && db_int(db, "PRAGMA application_id") == APPLICATION_ID;
    if (!db_check(db, error))
        return false;
    if (!empty && !ours)
        return fault(error, FAULT_INPUT, "this database was not written by spind");
    if (version > current)
        return fault(error, FAULT_INPUT,
                     "this database has format %d, from a later spind; this one reads up to %d",
                     (int)version, (int)current);
    if (empty)
        db_script(db, schema);
    for (; !empty && version < current; version++) {
        g_autofree char *mark = g_strdup_printf("PRAGMA user_version = %d", (int)version + 1);
        steps[version - 1](db);
        db_script(db, mark);
    }
    db_script(db, "COMMIT");
    return db_check(db, error);
}

bool migrate(Db *db, const char *schema, Migration *const *steps, GError **error)
{
    db_script(db, "BEGIN IMMEDIATE");
    if (upgrade(db, schema, steps, error))
        return true;
    db_script(db, "ROLLBACK");
    db_check(db, NULL);
    return false;
}
