/* The daemon's top: it owns the store, the dispatcher and the clients' connections. */
#pragma once

#include "dispatch/dispatcher.h"
#include "timer.h"

typedef struct {
    uv_loop_t *loop;
    const Config *config;
    const char *state;
    Store *store;
    Dispatcher *dispatcher;

    uv_pipe_t listener;
    uv_signal_t signals[2];
    GHashTable *accounts; /* Account by uid, while the user has connections */
    GQueue connections;
    GQueue parked; /* requests that wait for a run to end */
    Timer *idle, *stop, *prune;
    int idle_seconds;
    bool stopping, pruning;
    bool has_discarded; /* runs that no prune has been started for yet */
} Server;

/* Serves on the listening socket until a signal, a stop request or, if `idle_seconds` is not 0,
 * that long without a client or a job. */
bool server_run(const Config *config, const char *state, int listening_fd, int idle_seconds,
                GError **error);
/* Takes effect once the current callback has returned. */
void server_stop(Server *server);
/* Starts the idle time anew. */
void server_note_activity(Server *server);
