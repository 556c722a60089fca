/* Every call that brings files runs in a confined child process, which gets only the upload and one
 * connection to the daemon that is already its user's. A fault in reading an archive then costs
 * that call, and gives nobody the gateway's right to name users.
 *
 * The children are forked by a process that was itself forked before any thread began. */
#pragma once

#include "api/routes.h"

typedef struct Nursery Nursery;

Nursery *nursery_start(GError **error);
/* Its children end too. */
void nursery_free(Nursery *nursery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nursery, nursery_free)

/* Makes the call on the body in the file `spool`. Any thread may call it. */
bool nursery_call(Nursery *nursery, const Route *route, Call *call, int spool, bool has_attachments,
                  GError **error);
