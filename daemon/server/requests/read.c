#include "server/requests/handlers.h"

#include "store/run_pages.h"

/* A parked request reads nothing, so this is also how long a vanished client goes unnoticed. */
#define LONGEST_WAIT_MS 5000
#define EVIDENCE_PAGE_BYTES (2 * MIB)

static const cJSON *after(const Request *request)
{
    return json_get(request->in->head, "after");
}

static gint64 task_of(const cJSON *object)
{
    return json_int(object, "task_id", 0);
}

static bool give(Request *request, const char *key, cJSON *value)
{
    json_set(request->out->head, key, value);
    return true;
}

bool read_summary(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    return give(request, "summary", run_pages_summary(db, request->run));
}

void await_run(Request *request)
{
    gint64 patience = MIN(json_int(request->in->head, "ms", 0), LONGEST_WAIT_MS);
    if (request->parked || patience <= 0 ||
        json_text(json_get(request->out->head, "summary"), "finished_at")) {
        give(request, "searches", dispatcher_searches(request->server->dispatcher, request->run));
        request_answer(request);
        return;
    }
    /* It may have ended since the summary was read. */
    bool running = dispatcher_is_running(request->server->dispatcher, request->run);
    request_park(request, running ? patience : 0);
}

bool read_tasks(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    gint64 task = task_of(request->in->head);
    return give(request, "rows",
                task ? run_pages_task(db, request->run, task)
                     : run_pages_tasks(db, request->run, after(request)));
}

bool read_results(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    const char *name = json_text(request->in->head, "name");
    return give(request, "rows",
                name ? run_pages_named_result(db, request->run, name)
                     : run_pages_results(db, request->run, after(request)));
}

bool read_stages(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    return give(request, "rows", run_pages_stages(db, request->run, after(request)));
}

bool read_evidence(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    cJSON *found = json_set_array(request->out->head, "evidence");
    size_t bytes = 0;
    json_each (result, json_get(request->in->head, "results")) {
        g_autoptr(GBytes) blob =
            run_pages_evidence(db, request->run, task_of(result), json_int(result, "slot", 0));
        cJSON_AddItemToArray(found,
                             blob ? message_add_blob(request->out, blob) : cJSON_CreateNull());
        bytes += blob ? g_bytes_get_size(blob) : 0;
        if (bytes > EVIDENCE_PAGE_BYTES)
            break;
    }
    return true;
}

bool read_files(Db *db, Request *request, G_GNUC_UNUSED GError **error)
{
    return give(request, "files",
                run_pages_files(db, request->run, task_of(request->in->head), request->out));
}
