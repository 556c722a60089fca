/* Where a daemon's socket and state are, for the daemon that makes them and the client that looks.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/un.h>

#define SYSTEM_SOCKET "/run/spind/spind.sock"
/* In the state folder. A daemon locks it while it runs, and writes its socket's path in it. */
#define STATE_LOCK "spind.lock"

/* The XDG places of this user's private daemon. */
char *places_private_state(void);
char *places_private_socket(void);
char *places_private_config(void);

/* Fails for a path that the kernel would cut short. */
bool places_address(const char *path, struct sockaddr_un *address, GError **error);
/* A connected blocking socket, or -1 and FAULT_UNAVAILABLE if nobody listens. */
int places_connect(const char *path, GError **error);
