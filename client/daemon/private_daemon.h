/* The daemon that serves one user where no service is installed. It exits when idle. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A connected socket, or -1. */
int private_daemon_connect(bool may_start, GError **error);
