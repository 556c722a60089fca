#include "server/requests/handlers.h"

#include "store/runs.h"

#include <unistd.h>

#define MOST_PRIORITY 1000

bool store_cancellation(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    json_set_number(request->out->head, "run", request->run);
    if (!request->position)
        json_set_flag(request->out->head, "cancelled", runs_cancel(db, request->run));
    request->unfinished = runs_wind_up(db, request->run, &request->position);
    return true;
}

void cancel_jobs(Request *request)
{
    if (json_flag(request->out->head, "cancelled"))
        g_message("run %" G_GINT64_FORMAT " cancelled by %s", request->run, request->caller->name);
    dispatcher_cancel(request->server->dispatcher, request->run);
    request_answer(request);
}

static int priority_of(const Request *request)
{
    return CLAMP(json_int(request->in->head, "priority", 0), -MOST_PRIORITY, MOST_PRIORITY);
}

bool store_priority(Db *db, Request *request, GError **error)
{
    request->run = runs_find(db, request->caller, json_get(request->in->head, "run"), error);
    runs_set_priority(db, request->run, priority_of(request));
    json_set_number(request->out->head, "run", request->run);
    json_set_number(request->out->head, "priority", priority_of(request));
    return request->run != 0;
}

void apply_priority(Request *request)
{
    g_message("run %" G_GINT64_FORMAT " given priority %d by %s", request->run,
              priority_of(request), request->caller->name);
    dispatcher_set_priority(request->server->dispatcher, request->run, priority_of(request));
    request_answer(request);
}

void report_status(Request *request)
{
    cJSON *status = json_set(request->out->head, "status",
                             dispatcher_status(request->server->dispatcher, request->caller));
    json_set_text(status, "version", SPIND_VERSION);
    request_answer(request);
}

void stop_server(Request *request)
{
    g_message("stop requested by %s", request->caller->name);
    server_stop(request->server);
    json_set_number(request->out->head, "pid", getpid());
    request_answer(request);
}
