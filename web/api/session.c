/* What a page asks about the server itself. */
#include "api/arguments.h"
#include "api/handlers.h"
#include "api/routes.h"
#include "daemon/server_status.h"

bool list_routes(Call *call, G_GNUC_UNUSED GError **error)
{
    cJSON *reply = cJSON_CreateObject(), *routes = json_set_array(reply, "routes");
    for (const Route *route = ROUTES; route->path; route++) {
        cJSON *row = json_append_object(routes);
        json_set_text(row, "method", route->method == GET ? "GET" : "POST");
        json_set_text(row, "path", route->path);
        g_auto(GStrv) takes = arguments_of(route);
        json_set(row, "takes", cJSON_CreateStringArray((const char **)takes, g_strv_length(takes)));
    }
    return call_reply(call, reply);
}

bool describe_session(Call *call, GError **error)
{
    cJSON *reply = client_ask(call->client, message_new("whoami"), error);
    if (!reply)
        return false;
    json_set_text(reply, "sign_on", call->client->acts_for);
    json_set_flag(reply, "shared", call->is_shared);
    json_set_text(reply, "version", SPIND_VERSION);
    cJSON *limits = json_set_object(reply, "limits");
    json_set_number(limits, "upload_mb", WORK_UPLOAD.most_mb);
    json_set_number(limits, "class_mb", STAFF_UPLOAD.most_mb);
    json_set_number(limits, "files", UPLOAD_MOST_FILES);
    return call_reply(call, reply);
}

bool describe_queue(Call *call, GError **error)
{
    return call_reply(call, server_status(call->client, error));
}
