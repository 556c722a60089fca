#include "server/requests/handlers.h"

#include "store/runs.h"

void keep_upload(Request *request)
{
    connection_keep_upload(request->connection, request->frame);
    request_answer(request);
}

bool store_submission(Db *db, Request *request, GError **error)
{
    request->run = runs_create(db, request->caller, request->in->head);
    for (guint i = 0; i < request->uploads->len; i++) {
        g_autoptr(Message) upload = message_decode(request->uploads->pdata[i], error);
        if (!upload || !runs_add_submitted(db, request->run, upload, error))
            return false;
    }
    return runs_add_submitted(db, request->run, request->in, error);
}

void queue_run(Db *db, Request *request)
{
    queue_collect(db, request->run, request->pending);
    json_set_number(request->out->head, "run", request->run);
}

bool start_run(Db *db, Request *request, const Caller *owner, GError **error)
{
    if (!runs_admit(db, request->run, owner, request->server->config, error))
        return false;
    queue_run(db, request);
    return true;
}

bool was_stored_before(Db *db, Request *request)
{
    gint64 run = runs_with_token(db, request->caller, json_text(request->in->head, "token"));
    if (run)
        json_set_number(request->out->head, "run", request->run = run);
    return run != 0;
}

bool store_run(Db *db, Request *request, GError **error)
{
    return was_stored_before(db, request) ||
           (store_submission(db, request, error) && start_run(db, request, request->caller, error));
}

void announce_run(Request *request)
{
    g_message("run %" G_GINT64_FORMAT " submitted by %s: %u jobs queued", request->run,
              request->caller->name, request->pending->len);
    request_answer(request);
}
