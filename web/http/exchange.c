#include "http/exchange.h"

#include "api/arguments.h"
#include "http/assets.h"
#include "upload/body.h"

#include <string.h>
#include <unistd.h>

#define API "/api/"
#define SMALL_BODY_BYTES (64 << 10)
/* A browser sees a refusal only if its body was read, so that much more is read and dropped. */
#define MOST_DROPPED_BYTES (64 * MIB)

struct Exchange {
    Service *service;
    struct MHD_Connection *connection;
    Response response; /* set as soon as it is known */

    const Route *route;
    Visitor *visitor;
    Call call;
    gint64 received;
    GString *body; /* or, for a route that takes files: */
    int spool;     /* a nameless file */
    bool has_attachments;
};

Exchange *exchange_new(Service *service, struct MHD_Connection *connection)
{
    Exchange *exchange = g_new(Exchange, 1);
    *exchange = (Exchange){service, connection, .body = g_string_new(NULL), .spool = -1};
    exchange->call = call_new(client_twin(service->model), cJSON_CreateObject());
    exchange->call.is_shared = !service->door->secret;
    return exchange;
}

void exchange_free(void *data)
{
    Exchange *exchange = data;
    response_clear(&exchange->response);
    g_clear_pointer(&exchange->visitor, turns_leave);
    call_clear(&exchange->call);
    g_string_free(exchange->body, true);
    if (exchange->spool >= 0)
        close(exchange->spool);
    g_free(exchange);
}

static gint64 body_limit(const Exchange *exchange)
{
    return exchange->route && exchange->route->upload ? exchange->route->upload->most_mb * MIB
                                                      : SMALL_BODY_BYTES;
}

static void check_size(Exchange *exchange, gint64 size)
{
    if (exchange->response.status || size <= body_limit(exchange))
        return;
    int kib = body_limit(exchange) >> 10;
    g_autofree char *detail =
        g_strdup_printf("this request may have at most %d %s", kib < 1024 ? kib : kib >> 10,
                        kib < 1024 ? "KiB" : "MiB");
    exchange->response = response_refusal(MHD_HTTP_CONTENT_TOO_LARGE, "limit", detail);
}

typedef struct {
    cJSON *args;
    bool is_sound;
} Query;

static enum MHD_Result take_argument(void *data, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                     const char *key, const char *value)
{
    Query *query = data;
    g_autofree char *plain = g_uri_unescape_string(value ? value : "", NULL);
    query->is_sound = plain && g_utf8_validate(plain, -1, NULL);
    if (query->is_sound && *plain)
        json_set_text(query->args, key, plain);
    return query->is_sound ? MHD_YES : MHD_NO;
}

static bool read_query(Exchange *exchange, GError **error)
{
    Query query = {exchange->call.args, true};
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, take_argument, &query);
    return query.is_sound || fault(error, FAULT_INPUT, "the query is not escaped UTF-8");
}

/* A form on another site can send neither type. */
static bool check_type(Exchange *exchange, GError **error)
{
    const char *type = request_header(exchange->connection, "Content-Type");
    exchange->has_attachments = type && g_str_has_prefix(type, UPLOAD_TYPE);
    return exchange->has_attachments || (type && g_str_has_prefix(type, JSON_TYPE)) ||
           fault(error, FAULT_INPUT, "the Content-Type must be " JSON_TYPE " or " UPLOAD_TYPE);
}

/* The daemon would refuse too, but only after the disk had taken the whole upload. */
static bool check_staff(const Exchange *exchange, GError **error)
{
    g_autoptr(Client) client = client_twin(exchange->call.client);
    g_autoptr(cJSON) who = client_ask(client, message_new("whoami"), error);
    return who && (json_flag(who, "staff") || fault(error, FAULT_DENIED, "only staff may do this"));
}

static bool open_spool(Exchange *exchange, GError **error)
{
    g_autofree char *path = NULL;
    exchange->spool = g_file_open_tmp("spind-web-XXXXXX", &path, error);
    if (path)
        unlink(path);
    return exchange->spool >= 0;
}

static bool prepare_call(Exchange *exchange, const char *user, GError **error)
{
    const Upload *upload = exchange->route->upload;
    exchange->call.client->acts_for = g_strdup(user);
    exchange->visitor = turns_enter(exchange->service->turns, user ? user : "", error);
    if (!exchange->visitor)
        return false;
    if (exchange->route->method == GET)
        return read_query(exchange, error) &&
               arguments_check(exchange->route, exchange->call.args, error);
    return check_type(exchange, error) &&
           (!upload ||
            ((!upload->for_staff || check_staff(exchange, error)) && open_spool(exchange, error)));
}

static Response refuse_method(bool gets, bool posts)
{
    const char *allowed = gets && posts ? "GET, POST" : gets ? "GET" : "POST";
    g_autofree char *detail = g_strconcat("this address takes only ", allowed, NULL);
    Response response = response_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "input", detail);
    MHD_add_response_header(response.body, "Allow", allowed);
    return response;
}

static Response refuse_route(const char *path)
{
    bool gets = routes_find(GET, path, NULL), posts = routes_find(POST, path, NULL);
    return gets || posts ? refuse_method(gets, posts)
                         : response_refusal(MHD_HTTP_NOT_FOUND, "input",
                                            "there is no such route; GET " API " lists them");
}

/* No response yet if a call is to be made. */
static Response direct(Exchange *exchange, const char *method, const char *path)
{
    const char *user;
    Response refusal = door_admit(exchange->service->door, exchange->connection, path, &user);
    if (refusal.status)
        return refusal;
    bool reads = g_str_equal(method, "GET") || g_str_equal(method, "HEAD");
    if (!g_str_has_prefix(path, API))
        return reads ? asset_response(exchange->connection, path) : refuse_method(true, false);
    path += strlen(API);
    if (reads || g_str_equal(method, "POST"))
        exchange->route = routes_find(reads ? GET : POST, path, exchange->call.named);
    if (!exchange->route)
        return refuse_route(path);
    g_autoptr(GError) error = NULL;
    return prepare_call(exchange, user, &error) ? (Response){0} : response_of_error(error);
}

enum MHD_Result exchange_begin(Exchange *exchange, const char *method, const char *path)
{
    exchange->response = direct(exchange, method, path);
    const char *length = request_header(exchange->connection, "Content-Length");
    gint64 size = length ? g_ascii_strtoll(length, NULL, 10) : 0;
    check_size(exchange, size);
    return exchange->response.status && size > MOST_DROPPED_BYTES
               ? response_send(exchange->connection, &exchange->response)
               : MHD_YES;
}

enum MHD_Result exchange_receive(Exchange *exchange, const char *data, size_t size)
{
    exchange->received += size;
    check_size(exchange, exchange->received);
    if (exchange->response.status)
        return exchange->received <= body_limit(exchange) + MOST_DROPPED_BYTES ? MHD_YES : MHD_NO;
    if (exchange->spool < 0)
        g_string_append_len(exchange->body, data, size);
    else if (write(exchange->spool, data, size) != (ssize_t)size)
        exchange->response = response_refusal(MHD_HTTP_INSUFFICIENT_STORAGE, "limit",
                                              "the server has no room for the upload");
    return MHD_YES;
}

static bool call_in_child(Exchange *exchange, GError **error)
{
    turns_begin(exchange->visitor, TURN_UPLOAD);
    bool done = nursery_call(exchange->service->nursery, exchange->route, &exchange->call,
                             exchange->spool, exchange->has_attachments, error);
    turns_end(exchange->visitor, TURN_UPLOAD);
    return done;
}

static bool call_reading(Exchange *exchange, GError **error)
{
    turns_begin(exchange->visitor, TURN_READING);
    bool done = exchange->route->handle(&exchange->call, error);
    turns_end(exchange->visitor, TURN_READING);
    return done;
}

static bool call_here(Exchange *exchange, GError **error)
{
    if (exchange->route->method == GET)
        return json_get(exchange->call.named, "run")
                   ? call_reading(exchange, error)
                   : exchange->route->handle(&exchange->call, error);
    g_autoptr(GBytes) body = g_bytes_new_static(exchange->body->str, exchange->body->len);
    return body_read(&exchange->call, exchange->route, body, false, error) &&
           exchange->route->handle(&exchange->call, error);
}

static Response make_call(Exchange *exchange)
{
    g_autoptr(GError) error = NULL;
    const Call *call = &exchange->call;
    if (!(exchange->route->upload ? call_in_child : call_here)(exchange, &error))
        return response_of_error(error);
    return call->download ? response_download(call->download, call->reply)
                          : response_new(MHD_HTTP_OK, JSON_TYPE, call->reply);
}

enum MHD_Result exchange_answer(Exchange *exchange)
{
    if (!exchange->response.status)
        exchange->response = make_call(exchange);
    return response_send(exchange->connection, &exchange->response);
}
