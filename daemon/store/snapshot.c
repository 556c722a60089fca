#include "store/snapshot.h"

#include "spind/fault.h"
#include "store/soundness.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define JOURNAL_MODE_OFFSET 18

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

int snapshot_take(Db *db, const char *folder, GError **error)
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
    bool copied = target && soundness_check(db, error) && copy(db, target, error);
    g_clear_pointer(&target, db_close);
    if (copied && make_standalone(fd, error))
        return fd;
    close(fd);
    return -1;
}
