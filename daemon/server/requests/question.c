/* Requests that a worker answers at once. They make no run, and nothing is stored. */
#include "server/requests/handlers.h"

#include "spind/fault.h"

void ask_about_task(Request *request)
{
    static const char *const KEYS[] = {"spec", "files", "options", "simulation", "shown"};
    Message *job = request->job = message_new(request->type->name);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        json_set_copy(job->head, KEYS[i], json_get(request->in->head, KEYS[i]));
    json_set_number(job->head, "uid", request->caller->uid);
    for (guint i = 0; i < request->in->blobs->len; i++)
        g_ptr_array_add(job->blobs, g_bytes_ref(request->in->blobs->pdata[i]));
    request_ask_worker(request);
}

bool load_export(Db *db, Request *request, GError **error)
{
    const cJSON *head = request->in->head;
    request->job = queue_load_export(db, request->run, json_int(head, "task_id", 0),
                                     json_int(head, "slot", 0));
    if (!request->job)
        return fault(error, FAULT_INPUT, "the run has no such result");
    json_set_flag(request->job->head, "long", true);
    return true;
}

void examine_worker(Request *request)
{
    request->job = message_new("doctor");
    request_ask_worker(request);
}
