/* One client. It has one request at a time: nothing more is read until the reply is written, so a
 * slow or silent client holds up only itself. */
#pragma once

#include "link.h"
#include "server/server.h"

/* What one user's connections hold together. */
typedef struct {
    int connections;
    gint64 buffered_bytes; /* of requests, uploads and replies */
    int in_store;          /* requests that the store is working on */
    GQueue waiting;        /* requests that wait their turn for it */
} Account;

typedef struct {
    Server *server;
    Link *link;
    GList place; /* in the server's list */
    Caller caller;
    bool is_gateway; /* and has named nobody yet */
    Account *account;

    struct Request *request; /* NULL between requests */
    GPtrArray *uploads;      /* the frames of `add` requests, until a request uses them */
    gint64 buffered_bytes, upload_bytes;
    int snapshot_fd; /* of the backup being fetched, or -1 */
    bool looking_up, closing;
} Connection;

void connection_accept(Server *server);
/* Makes the gateway's connection that user's for good, and answers its request. */
void connection_act_for(Connection *connection, const char *name);
/* Charges the user for memory until the next reply is written, unless that exceeds their quota. */
bool connection_reserve(Connection *connection, size_t size, GError **error);
/* A large reply becomes a refusal while the user leaves a whole quota of others unread. */
void connection_reply(Connection *connection, const Message *reply);
/* Keeps a frame, still charged to the user, for a later request to take. */
void connection_keep_upload(Connection *connection, GBytes *frame);
GPtrArray *connection_take_uploads(Connection *connection);
/* Its request, if any, must be parked. */
void connection_close(Connection *connection);
