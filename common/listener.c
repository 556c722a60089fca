#include "spind/listener.h"

#include "spind/fault.h"
#include "spind/places.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

/* A socket that a dead daemon left is removed; anything else at the path is not ours to touch. */
static bool clear_the_way(const char *path, GError **error)
{
    struct stat info;
    if (lstat(path, &info) != 0)
        return true;
    if (!S_ISSOCK(info.st_mode))
        return fault(error, FAULT_INPUT, "%s exists and is not a socket", path);
    int fd = places_connect(path, NULL);
    if (fd >= 0) {
        close(fd);
        return fault(error, FAULT_INPUT, "another daemon is already listening at %s", path);
    }
    unlink(path);
    return true;
}

bool listener_open(Listener *listener, const char *path, GError **error)
{
    if (sd_listen_fds(true) > 0) {
        listener->fd = SD_LISTEN_FDS_START;
        return sd_is_socket(listener->fd, AF_UNIX, SOCK_STREAM, true) > 0 ||
               fault(error, FAULT_INPUT, "systemd must pass a listening Unix stream socket");
    }
    struct sockaddr_un address;
    if (!places_address(path, &address, error) || !clear_the_way(path, error))
        return false;
    /* The folder's permissions decide who may connect. */
    listener->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    mode_t mask = umask(0111);
    bool bound = bind(listener->fd, (struct sockaddr *)&address, sizeof address) == 0;
    umask(mask);
    if (!bound || listen(listener->fd, SOMAXCONN) != 0)
        return fault(error, FAULT_INPUT, "cannot listen at %s: %s", path, g_strerror(errno));
    listener->own_path = g_strdup(path);
    return true;
}

void listener_clear(Listener *listener)
{
    if (listener->own_path)
        unlink(listener->own_path);
    g_free(listener->own_path);
}
