/* What a child that reads an upload is kept to. */
#pragma once

#include "api/routes.h"

/* A seccomp program. Making it takes longer than a small call, so it is made once. */
GBytes *confinement_filter(void);
/* Enters the folder, and gives up all else: other files, new sockets and processes, and more time
 * or memory than this kind of upload gets. */
bool confinement_enter(GBytes *filter, const char *folder, const Upload *upload, GError **error);
