#include "daemon/server_status.h"

#include "daemon/run_view.h"

/* The daemon lists runs by number; the first few are worth a summary each. */
static bool describe_runs(Client *client, cJSON *runs, GError **error)
{
    int described = 0;
    json_each (run, runs) {
        if (described++ == STATUS_DESCRIBED_RUNS)
            break;
        g_autoptr(RunView) view = run_view_open(client, json_get(run, "run"), error);
        if (!view)
            return false;
        json_each (field, view->summary)
            json_set_copy(run, field->string, field);
    }
    return true;
}

cJSON *server_status(Client *client, GError **error)
{
    g_autoptr(cJSON) reply = client_ask(client, message_new("status"), error);
    return reply && describe_runs(client, json_get(json_get(reply, "status"), "runs"), error)
               ? cJSON_DetachItemFromObjectCaseSensitive(reply, "status")
               : NULL;
}
