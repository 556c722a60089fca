/* The HTTP server. Each connection has a thread, so a call may simply wait for the daemon. */
#pragma once

#include "http/door.h"
#include "http/turns.h"
#include "upload/nursery.h"

typedef struct {
    struct MHD_Daemon *http;
    const Door *door;
    Nursery *nursery;
    Turns *turns;
    Client *model; /* never connected: each call gets a twin */
} Service;

/* Takes the listening socket. `socket` is the daemon's, as for client_new. */
Service *service_start(int fd, const Door *door, Nursery *nursery, const char *socket,
                       GError **error);
/* Cuts the calls short, which the pages then repeat, and frees the service. */
void service_stop(Service *service);
