/* Finds out whose a connection is: first in the user database, and where there is a gateway also in
 * the store. Neither is asked on the loop. */
#pragma once

#include "server/server.h"

/* Runs on the loop, and takes the caller's name. */
typedef void SignedIn(void *data, Caller caller, const GError *error);

void sign_in_peer(Server *server, int fd, guint32 uid, SignedIn *done, void *data);
/* For the user whom the gateway names. */
void sign_in_named(Server *server, const char *name, SignedIn *done, void *data);
