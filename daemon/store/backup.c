#include "store/backup.h"

#include "spind/fault.h"
#include "store/blobs.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define JOURNAL_MODE_OFFSET 18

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

bool backup_verify(Db *db, GError **error)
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

static bool copy(Db *source, Db *target, GError **error)
{
    db_script(target, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    if (!db_check(target, error))
        return false;
    /* A single step reads a single snapshot, so writers cannot make it start over. */
    sqlite3_backup *backup =
        sqlite3_backup_init(db_handle(target), "main", db_handle(source), "main");
    int status = backup ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
    sqlite3_backup_finish(backup);
    return status == SQLITE_DONE ||
           fault(error, FAULT_UNAVAILABLE, "cannot copy the database within the state folder: %s",
                 sqlite3_errstr(status));
}

/* Marked as having a write-ahead log, the copy could not be read in a read-only place. */
static bool make_standalone(int fd, GError **error)
{
    return pwrite(fd, "\1\1", 2, JOURNAL_MODE_OFFSET) == 2 ||
           fault(error, FAULT_UNAVAILABLE, "cannot write the copy: %s", g_strerror(errno));
}

int backup_take(Db *db, const char *folder, GError **error)
{
    /* SQLite can open a file only by name, so it has one for a moment. */
    g_autofree char *path = g_build_filename(folder, "snapshot-XXXXXX", NULL);
    g_mkdir_with_parents(folder, 0700);
    int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0) {
        fault(error, FAULT_UNAVAILABLE, "cannot write to %s: %s", folder, g_strerror(errno));
        return -1;
    }
    Db *target = db_open(path, true, error);
    unlink(path);
    bool copied = target && backup_verify(db, error) && copy(db, target, error);
    g_clear_pointer(&target, db_close);
    if (copied && make_standalone(fd, error))
        return fd;
    close(fd);
    return -1;
}
