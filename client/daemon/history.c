#include "daemon/history.h"

#include "moment.h"
#include "spind/fault.h"

void history_filter_clear(HistoryFilter *filter)
{
    g_free(filter->user);
    g_free(filter->label);
    g_free(filter->since);
    g_free(filter->status);
    g_free(filter->test);
}

static Message *request_for(const char *type, const HistoryFilter *filter, GError **error)
{
    g_autofree char *since = filter->since ? moment_parse(filter->since, "--since", error) : NULL;
    if (filter->since && !since)
        return NULL;
    Message *request = message_new(type);
    json_set_text(request->head, "user", filter->user);
    json_set_text(request->head, "label", filter->label);
    json_set_text(request->head, "since", since);
    json_set_text(request->head, "status", filter->status);
    json_set_text(request->head, "test", filter->test);
    return request;
}

/* Fetches one row more than it keeps, to learn whether there are more. */
static bool fetch(Client *client, Message *request, gint64 limit, cJSON *found, GError **error)
{
    cJSON *rows = json_set_array(found, json_text(request->head, "type"));
    gint64 missing = limit + 1;
    for (bool more = true; more && missing > 0;) {
        json_set_number(request->head, "limit", missing);
        g_autoptr(Message) reply = client_call(client, request, error);
        if (!reply)
            return false;
        missing -= cJSON_GetArraySize(json_get(reply->head, "rows"));
        json_move_items(json_get(reply->head, "rows"), rows);
        more = json_flag(reply->head, "more") && rows->child;
        if (more)
            json_set_copy(request->head, "after", rows->child->prev);
    }
    json_set_flag(found, "more", missing <= 0);
    if (missing <= 0 && rows->child)
        cJSON_Delete(cJSON_DetachItemViaPointer(rows, rows->child->prev));
    json_each (row, rows) {
        cJSON_DeleteItemFromObjectCaseSensitive(row, "task_id");
        cJSON_DeleteItemFromObjectCaseSensitive(row, "slot");
    }
    return true;
}

cJSON *history_search(Client *client, const char *type, const HistoryFilter *filter, GError **error)
{
    if (filter->limit < 0) {
        fault(error, FAULT_INPUT, "--limit cannot be negative");
        return NULL;
    }
    g_autoptr(Message) request = request_for(type, filter, error);
    g_autoptr(cJSON) found = cJSON_CreateObject();
    return request && fetch(client, request, filter->limit ? filter->limit : G_MAXINT, found, error)
               ? g_steal_pointer(&found)
               : NULL;
}
