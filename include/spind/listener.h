/* Obtains the listening socket. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int fd;
    char *own_path; /* to remove at the end; NULL for a socket from systemd */
} Listener;

/* Takes systemd's socket if there is one, and otherwise listens at `path`. */
bool listener_open(Listener *listener, const char *path, GError **error);
void listener_clear(Listener *listener);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listener, listener_clear)
