#include "server/requests/handlers.h"

#include "store/runs.h"

void keep_upload(Request *request)
{
    connection_keep_upload(request->connection, request->frame);
    request_answer(request);
}

bool store_uploads(Db *db, Request *request, GError **error)
{
    return !request->uploads->len ||
           (arrival_begin(db, &request->arrival, request->in->head, error) &&
            arrival_add_some(db, &request->arrival, request->uploads, &request->unfinished,
                             error) &&
            !request->unfinished);
}

bool store_submission(Db *db, Request *request, GError **error)
{
    if (!store_uploads(db, request, error) ||
        !arrival_begin(db, &request->arrival, request->in->head, error))
        return false;
    request->run = request->arrival.run;
    return arrival_add(db, &request->arrival, request->in, error);
}

bool admit_run(Db *db, Request *request, GError **error)
{
    return arrival_admit(db, &request->arrival, json_text(request->in->head, "token"), error);
}

void queue_run(Db *db, Request *request)
{
    queue_collect(db, request->run, request->pending);
    json_set_number(request->out->head, "run", request->run);
}

bool start_run(Db *db, Request *request, GError **error)
{
    if (!admit_run(db, request, error))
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
           (store_submission(db, request, error) && start_run(db, request, error));
}

void announce_run(Request *request)
{
    g_message("run %" G_GINT64_FORMAT " submitted by %s: %u jobs queued", request->run,
              request->caller->name, request->pending->len);
    request_answer(request);
}
