/* Where a daemon's socket and state are, for the daemon that makes them and the client that looks.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/un.h>

#define SYSTEM_SOCKET "/run/spind/spind.sock"
/* In the state folder. A daemon locks it while it runs, and writes its socket's path in it. */
#define STATE_LOCK "spind.lock"

/* In a state folder that other hosts can reach: a link whose target names the host that may use it.
 * Unlike a lock it works on every such file system, and no timeout takes it away. */
#define STATE_HOST "spind.host"

/* Whether the path, which need not exist yet, is on a file system that other hosts may mount. */
bool places_is_shared(const char *path);
/* Gives a shared state folder to this host, or returns the name of the other that has it. */
char *places_bind_to_host(const char *state);

/* The XDG places of this user's private daemon. In a shared home, each host has its own. */
char *places_private_state(void);
char *places_private_socket(void);
char *places_private_config(void);

/* Our programs lie beside each other. */
char *places_program(const char *name);

/* Fails for a path that the kernel would cut short. */
bool places_address(const char *path, struct sockaddr_un *address, GError **error);
/* A connected blocking socket, or -1 and FAULT_UNAVAILABLE if nobody listens. */
int places_connect(const char *path, GError **error);
