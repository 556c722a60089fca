#include "http/response.h"

#include "spind/fault.h"

#include <string.h>

static const char *const GUARDS[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
};

Response response_new(unsigned status, const char *type, GBytes *content)
{
    size_t size;
    void *data = (void *)g_bytes_get_data(content, &size);
    struct MHD_Response *body = MHD_create_response_from_buffer_with_free_callback_cls(
        size, data, (MHD_ContentReaderFreeCallback)g_bytes_unref, g_bytes_ref(content));
    MHD_add_response_header(body, "Content-Type", type);
    for (size_t i = 0; i < G_N_ELEMENTS(GUARDS); i++)
        MHD_add_response_header(body, GUARDS[i][0], GUARDS[i][1]);
    return (Response){status, body};
}

Response response_download(const char *name, GBytes *content)
{
    Response response = response_new(MHD_HTTP_OK, "application/octet-stream", content);
    g_autofree char *escaped = g_uri_escape_string(name, NULL, false);
    g_autofree char *disposition = g_strconcat("attachment; filename*=UTF-8''", escaped, NULL);
    MHD_add_response_header(response.body, "Content-Disposition", disposition);
    return response;
}

Response response_refusal(unsigned status, const char *kind, const char *detail)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON *error = json_set_object(json, "error");
    json_set_text(error, "kind", kind);
    json_set_text(error, "detail", detail);
    char *text = json_print(json);
    g_autoptr(GBytes) content = g_bytes_new_take(text, strlen(text));
    return response_new(status, JSON_TYPE, content);
}

static unsigned status_of(Fault kind)
{
    switch (kind) {
    case FAULT_DENIED:
        return MHD_HTTP_FORBIDDEN;
    case FAULT_MISSING:
        return MHD_HTTP_NOT_FOUND;
    case FAULT_LIMIT:
        return MHD_HTTP_TOO_MANY_REQUESTS;
    case FAULT_CANCELLED:
    case FAULT_UNAVAILABLE:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    case FAULT_INTERNAL:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    default:
        return MHD_HTTP_BAD_REQUEST;
    }
}

Response response_of_error(const GError *error)
{
    return response_refusal(status_of(fault_code(error)), fault_name(error), error->message);
}

enum MHD_Result response_send(struct MHD_Connection *connection, Response *response)
{
    bool is_asset = MHD_get_response_header(response->body, "ETag");
    MHD_add_response_header(response->body, "Cache-Control",
                            is_asset ? "private, no-cache" : "no-store");
    enum MHD_Result queued = MHD_queue_response(connection, response->status, response->body);
    response_clear(response);
    return queued;
}

void response_clear(Response *response)
{
    g_clear_pointer(&response->body, MHD_destroy_response);
    response->status = 0;
}

const char *request_header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}
