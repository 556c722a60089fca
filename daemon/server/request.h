/* The life of a request: decoded and checked on the loop, worked on in the store, and answered on
 * the loop again. Each type of request fills in only the steps that it needs. */
#pragma once

#include "server/connection.h"
#include "store/arrival.h"

typedef struct Request Request;

typedef enum {
    FOR_ANYONE,
    FOR_RUN_OWNER, /* "run" must name a run that the caller may see; it becomes request->run */
    FOR_STAFF,
} Access;

typedef struct {
    const char *name;
    Access access;
    StoreMode mode;
    /* Optional, on a store thread: fills request->out and, for a new run, request->pending. With
     * much to write it does a part and sets request->unfinished, and is called again. */
    bool (*in_store)(Db *db, Request *request, GError **error);
    /* Optional, on the loop, if all went well so far. It must end the request, now or later.
     * Without it the request is answered at once. */
    void (*then)(Request *request);
} RequestType;

struct Request {
    const RequestType *type;
    Connection *connection;
    Server *server;
    const Caller *caller;
    GBytes *frame;
    Message *in, *out;  /* `in` is NULL while the request waits, but never in one of its steps */
    bool routed;        /* its type is known and allowed */
    GPtrArray *uploads; /* frames that `add` left on the connection; only for durable writes */
    gint64 run;
    bool unfinished;
    gint64 position;   /* for in_store to go on from */
    Arrival arrival;   /* of a new run */
    gint64 hidden_run; /* that run, once a part of it is committed */
    GArray *pending;   /* of Pending: dispatched once the store has committed */
    Message *job;      /* for request_ask_worker */
    Timer *parked;     /* set once it has waited for its run */
};

/* NULL for an unknown name. The table is requests/table.c. */
const RequestType *request_type_named(const char *name);

void request_begin(Connection *connection, GBytes *frame);

/* The three ways to end a request: with request->out, with an error, or with what a worker
 * replies to request->job. */
void request_answer(Request *request);
void request_refuse(Request *request, const GError *error);
void request_ask_worker(Request *request);
/* Answers with who the caller is. */
void request_answer_identity(Request *request);

/* Holds the request until request->run ends or the time is up, and then sends it to the store. */
void request_park(Request *request, guint64 milliseconds);
void requests_wake(Server *server, gint64 run);

void request_free(Request *request);
