#include "state_folder.h"

#include "spind/fault.h"
#include "spind/places.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool state_folder_claim(const char *state, const char *socket, GError **error)
{
    g_autofree char *path = g_build_filename(state, STATE_LOCK, NULL);
    int fd = -1;
    if (g_mkdir_with_parents(state, 0700) != 0 || chmod(state, 0700) != 0 ||
        (fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0)
        return fault(error, FAULT_INPUT, "cannot use %s: %s", state, g_strerror(errno));
    /* Unlike flock, this lock is not shared with a child that has yet to exec. */
    if (lockf(fd, F_TLOCK, 0) != 0) {
        close(fd);
        return fault(error, FAULT_INPUT, "another spind is already using %s", state);
    }
    g_autofree char *other = places_bind_to_host(state);
    if (other)
        return fault(
            error, FAULT_INPUT,
            "%s is in use on the host %s; if no spind runs there any more, remove %s/" STATE_HOST,
            state, other, state);
    if (pwrite(fd, socket, strlen(socket), 0) < 0 || ftruncate(fd, strlen(socket)) != 0)
        g_warning("cannot write to %s: %s", path, g_strerror(errno));
    return true;
}

void state_folder_unbind(const char *state)
{
    g_autofree char *link = g_build_filename(state, STATE_HOST, NULL);
    unlink(link);
}

gint64 state_folder_room(const char *path)
{
    struct statvfs disk;
    if (statvfs(path, &disk) != 0 || !disk.f_blocks)
        return G_MAXINT64;
    return disk.f_files && !disk.f_favail ? 0 : (gint64)(disk.f_bavail * disk.f_frsize);
}
