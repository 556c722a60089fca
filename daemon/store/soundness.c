#include "store/soundness.h"

#include "spind/fault.h"
#include "store/blobs.h"

#include <string.h>

static char *find_broken_page(Db *db)
{
    g_autoptr(DbCursor) check = db_select(db, "PRAGMA integrity_check(1)");
    return db_next(db, check) && strcmp(db_text(check, 0), "ok") != 0
               ? g_strdelimit(g_strdup(db_text(check, 0)), "\n", ' ')
               : NULL;
}

/* SQLite keeps no checksums, so it cannot see damage within a large value. */
static char *find_broken_blob(Db *db)
{
    g_autoptr(DbCursor) blob = db_select(db, "SELECT id, hash, data FROM blobs");
    while (db_next(db, blob)) {
        guint8 hash[HASH_SIZE];
        g_autoptr(GBytes) data = db_bytes(blob, 2), stored = db_bytes(blob, 1);
        blobs_hash(data, hash);
        if (g_bytes_get_size(stored) != HASH_SIZE ||
            memcmp(g_bytes_get_data(stored, NULL), hash, HASH_SIZE) != 0)
            return g_strdup_printf("the stored file %s does not match its hash", db_text(blob, 0));
    }
    return NULL;
}

bool soundness_check(Db *db, GError **error)
{
    /* Pages that an earlier call has read may have been damaged since. */
    sqlite3_db_release_memory(db_handle(db));
    g_autofree char *damage = find_broken_page(db);
    if (!damage)
        damage = find_broken_blob(db);
    g_autoptr(GError) unreadable = NULL;
    return (db_check(db, &unreadable) && !damage) ||
           fault(error, FAULT_INTERNAL,
                 "the database is damaged (%s); keep your earlier backups, and restore one as "
                 "docs/server.md says",
                 damage ? damage : unreadable->message);
}
