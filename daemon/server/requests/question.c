/* Questions about a task that a worker answers at once. They make no run, and nothing is stored. */
#include "server/requests/handlers.h"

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
