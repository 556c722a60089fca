#include "server/server.h"

#include "server/connection.h"
#include "server/pruning.h"
#include "server/request.h"
#include "store/run_pages.h"

#include <signal.h>
#include <systemd/sd-daemon.h>

void server_note_activity(Server *server)
{
    if (server->idle_seconds && !server->stopping)
        timer_start(server->idle, server->idle_seconds * 1000ULL);
}

void server_stop(Server *server)
{
    if (!server->stopping)
        timer_start(server->stop, 0);
}

static void on_idle(void *data)
{
    Server *server = data;
    if (g_queue_is_empty(&server->connections) && dispatcher_is_idle(server->dispatcher))
        server_stop(server);
    else
        server_note_activity(server);
}

/* Each step relies on the one before: no new requests, no new jobs, then no call left in the
 * store, and only then may the connections that those calls belong to go. */
static void on_stop(void *data)
{
    Server *server = data;
    server->stopping = true;
    sd_notify(false, "STOPPING=1");
    g_message("stopping");
    uv_close((uv_handle_t *)&server->listener, NULL);
    dispatcher_close(server->dispatcher);
    store_close(server->store);
    g_autoptr(GList) connections = g_list_copy(server->connections.head);
    for (GList *link = connections; link; link = link->next)
        connection_close(link->data);
    for (size_t i = 0; i < G_N_ELEMENTS(server->signals); i++)
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    timer_close(server->idle);
    timer_close(server->stop);
    timer_close(server->prune);
}

static void on_signal(uv_signal_t *handle, G_GNUC_UNUSED int number)
{
    server_stop(handle->data);
}

static void on_connection(uv_stream_t *listener, int status)
{
    if (status == 0)
        connection_accept(listener->data);
    else
        g_warning("cannot accept a connection: %s", uv_strerror(status));
}

/* Until now, clients have waited in the socket's backlog. */
static void on_ready(void *data)
{
    Server *server = data;
    uv_listen((uv_stream_t *)&server->listener, SOMAXCONN, on_connection);
    server_note_activity(server);
    g_message("ready: version %s, %d jobs at a time, state in %s", SPIND_VERSION,
              server->config->jobs, server->state);
    sd_notify(false, "READY=1");
    pruning_discard(server, 0);
    if (server->config->prune_after_days)
        timer_start(server->prune, 0);
}

static bool log_summary(Db *db, void *run, G_GNUC_UNUSED GError **error)
{
    g_autoptr(cJSON) summary = run_pages_summary(db, *(gint64 *)run);
    const cJSON *counts = json_get(summary, "counts");
    if (summary)
        g_message("run %" G_GINT64_FORMAT " %s: %.0f PASS, %.0f FAIL, %.0f ERROR", *(gint64 *)run,
                  json_text(summary, "state"), json_number(counts, "pass", 0),
                  json_number(counts, "fail", 0), json_number(counts, "error", 0));
    return true;
}

static void on_run_ended(void *data, gint64 run)
{
    Server *server = data;
    requests_wake(server, run);
    store_call(server->store, STORE_SEARCH, log_summary, store_free_data,
               g_memdup2(&run, sizeof run));
    server_note_activity(server);
}

static const DispatcherEvents DISPATCHER_EVENTS = {on_ready, on_run_ended};

static void serve(Server *server, int listening_fd)
{
    static const int STOP_SIGNALS[] = {SIGTERM, SIGINT};
    uv_loop_t *loop = server->loop;
    for (size_t i = 0; i < G_N_ELEMENTS(server->signals); i++) {
        uv_signal_init(loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], on_signal, STOP_SIGNALS[i]);
    }
    uv_pipe_init(loop, &server->listener, false);
    uv_pipe_open(&server->listener, listening_fd);
    server->listener.data = server;
    server->idle = timer_new(loop, on_idle, server);
    server->stop = timer_new(loop, on_stop, server);
    server->prune = timer_new(loop, pruning_by_the_clock, server);
    server->accounts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    server->dispatcher = dispatcher_open(loop, server->config, server->state, server->store,
                                         &DISPATCHER_EVENTS, server);
    uv_run(loop, UV_RUN_DEFAULT);
    dispatcher_free(server->dispatcher);
    g_hash_table_unref(server->accounts);
}

bool server_run(const Config *config, const char *state, int listening_fd, int idle_seconds,
                GError **error)
{
    g_autofree char *database = g_build_filename(state, "spind.db", NULL);
    Server server = {uv_default_loop(), config, state, .idle_seconds = idle_seconds};
    server.store = store_open(server.loop, database, error);
    if (!server.store)
        return false;
    serve(&server, listening_fd);
    uv_loop_close(server.loop);
    return true;
}
