/* A connection to spind that outlasts the daemon's restarts. Every request can safely be sent
 * twice, so a call whose connection breaks is simply made again. */
#pragma once

#include "spind/message.h"

typedef struct {
    char *socket;         /* NULL for this user's private daemon */
    int fd;               /* -1 while not connected */
    int wake_fd;          /* unless -1: input on it ends an interruptible call as Ctrl-C does */
    bool never_start;     /* do not start a private daemon */
    bool interruptible;   /* Ctrl-C ends a call with FAULT_CANCELLED */
    int patience_seconds; /* if not 0, a longer wait for a reply is FAULT_LIMIT */
} Client;

/* `socket` may be NULL: then $SPIND_SOCKET, the system service or a private daemon is used. */
Client *client_new(const char *socket);
void client_free(Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Client, client_free)

/* The reply. A reply that holds an error becomes *error. */
Message *client_call(Client *client, const Message *request, GError **error);
/* Makes the requests in turn on one connection, and returns the last reply. */
Message *client_call_all(Client *client, Message *const *requests, size_t count, GError **error);

/* The halves of a call, for using several clients at once. They do not reconnect, and a reply that
 * holds an error is returned as it is. */
bool client_send(Client *client, const Message *request, GError **error);
Message *client_receive(Client *client, GError **error);
