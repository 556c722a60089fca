/* Which account holds the other end of a connection. */
#pragma once

#include <glib.h>

#define PEER_UNKNOWN (-1)

/* For a Unix socket, or TCP within this machine. */
gint64 peer_uid(int fd);
