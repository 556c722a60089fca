/* A connection to spind that outlasts the daemon's restarts. Every request can safely be sent
 * twice, so a call whose connection breaks is simply made again. */
#pragma once

#include "spind/message.h"

struct RunView;

/* How a program hears from the library, which itself knows no terminal. Each may be NULL. */
typedef struct {
    void (*notice)(const char *text);
    /* Called now and then while a run is followed, and at last with no view. */
    void (*progress)(const struct RunView *view, double fraction);
    /* From now on the library answers a wish to cancel, which is_cancelled tells of. */
    void (*allow_cancelling)(void);
    bool (*is_cancelled)(void);
} ClientEvents;

typedef struct {
    ClientEvents events;
    char *acts_for;       /* the user whom the gateway names on each new connection, or NULL */
    bool never_reconnect; /* a lost connection is FAULT_UNAVAILABLE */
    char *socket;         /* NULL for this user's private daemon */
    int fd;               /* -1 while not connected */
    int wake_fd;          /* unless -1: input on it cancels an interruptible call */
    bool never_start;     /* do not start a private daemon */
    bool interruptible;   /* a wish to cancel ends a call with FAULT_CANCELLED */
    int patience_seconds; /* if not 0, a longer wait for a reply is FAULT_LIMIT */
} Client;

/* `socket` may be NULL: then $SPIND_SOCKET, the system service or a private daemon is used. */
Client *client_new(const char *socket);
/* Another connection to the same daemon, as the same user. */
Client *client_twin(const Client *client);
void client_free(Client *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Client, client_free)

void client_notice(const Client *client, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A call does this itself. */
bool client_connect(Client *client, GError **error);
/* The reply. A reply that holds an error becomes *error. */
Message *client_call(Client *client, const Message *request, GError **error);
/* Takes the request, and returns the reply's head. */
cJSON *client_ask(Client *client, Message *request, GError **error);
/* Makes the requests in turn on one connection, and returns the last reply. */
Message *client_call_all(Client *client, Message *const *requests, size_t count, GError **error);

/* The halves of a call, for using several clients at once. They do not reconnect, and a reply that
 * holds an error is returned as it is. */
bool client_send(Client *client, const Message *request, GError **error);
Message *client_receive(Client *client, GError **error);
/* After they have failed with *error, and `losses` times before: if it was for a lost connection,
 * waits until the daemon is back and clears the error. */
bool client_recover(Client *client, int losses, GError **error);
