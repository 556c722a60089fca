#include "server/request.h"

#include "server/pruning.h"
#include "spind/fault.h"
#include "store/runs.h"

/* The store serves calls in order, so this bounds how far one user can push the others back. */
#define MOST_IN_STORE_PER_USER 4
/* A larger head is parsed on a store thread, in its user's turn. */
#define LOOP_HEAD_BYTES 4096
/* Parts of a request get wrapped in other messages, which must stay within cJSON's own limit. */
#define MOST_NESTING 32

void request_free(Request *request)
{
    request->connection->request = NULL;
    arrival_clear(&request->arrival);
    if (request->parked) {
        g_queue_remove(&request->server->parked, request);
        timer_close(request->parked);
    }
    g_bytes_unref(request->frame);
    message_free(request->in);
    message_free(request->out);
    message_free(request->job);
    g_clear_pointer(&request->uploads, g_ptr_array_unref);
    g_array_unref(request->pending);
    g_free(request);
}

void request_answer(Request *request)
{
    /* What the stop cut short gets no answer: the client then asks the next daemon. */
    if (!request->server->stopping ||
        !json_is(json_get(request->out->head, "error"), "kind", "unavailable"))
        connection_reply(request->connection, request->out);
    request_free(request);
}

void request_answer_identity(Request *request)
{
    json_set_text(request->out->head, "user", request->caller->name);
    json_set_flag(request->out->head, "staff", request->caller->staff);
    request_answer(request);
}

static void answer_with(void *data, Message *reply)
{
    Request *request = data;
    message_free(request->out);
    request->out = reply;
    request_answer(request);
}

void request_refuse(Request *request, const GError *error)
{
    if (fault_code(error) != FAULT_INPUT && fault_code(error) != FAULT_MISSING)
        g_message("%s of %s refused: %s", request->type ? request->type->name : "a request",
                  request->caller->name, error->message);
    answer_with(request, message_new_error(error));
}

/* Parsed, a head can take 40 times the bytes that its user is charged for. */
static void set_aside(Request *request)
{
    g_clear_pointer(&request->in, message_free);
}

void request_ask_worker(Request *request)
{
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < request->job->blobs->len; i++)
        if (!connection_reserve(request->connection,
                                g_bytes_get_size(request->job->blobs->pdata[i]), &error)) {
            request_refuse(request, error);
            return;
        }
    set_aside(request);
    dispatcher_ask(request->server->dispatcher, request->caller->uid,
                   g_steal_pointer(&request->job), answer_with, request);
}

static void send_to_store(Request *request);

static void go_on(Request *request)
{
    (request->type->then ? request->type->then : request_answer)(request);
}

static bool nests_deeper(const cJSON *value, int levels)
{
    json_each (item, value)
        if (levels == 0 || nests_deeper(item, levels - 1))
            return true;
    return false;
}

static bool understand(Request *request, GError **error)
{
    request->in = message_decode(request->frame, error);
    if (!request->in)
        return false;
    if (nests_deeper(request->in->head, MOST_NESTING))
        return fault(error, FAULT_LIMIT, "a request may nest %d levels deep", MOST_NESTING);
    request->type = request_type_named(json_text(request->in->head, "type"));
    if (!request->type)
        return fault(error, FAULT_INPUT, "unknown type of request");
    if (request->connection->is_gateway && !g_str_equal(request->type->name, "act"))
        return fault(error, FAULT_DENIED,
                     "this account is the gateway, which only acts for others");
    if (request->type->access == FOR_STAFF && !request->caller->staff)
        return fault(error, FAULT_DENIED, "only staff may do this");
    return true;
}

static void route(Request *request)
{
    g_assert(request->type);
    request->routed = true;
    if (request->type->mode == STORE_DURABLE)
        request->uploads = connection_take_uploads(request->connection);
    (request->type->in_store ? send_to_store : go_on)(request);
}

static bool work_in_store(Db *db, void *data, GError **error)
{
    Request *request = data;
    request->unfinished = false;
    if (!request->in && !understand(request, error))
        return false;
    if (!request->routed)
        return true;
    if (request->type->access == FOR_RUN_OWNER && !request->run &&
        !(request->run = runs_find(db, request->caller, json_get(request->in->head, "run"), error)))
        return false;
    return request->type->in_store(db, request, error);
}

static void on_stored(void *data, const GError *error)
{
    Request *request = data;
    Account *account = request->connection->account;
    account->in_store--;
    if (!g_queue_is_empty(&account->waiting))
        send_to_store(g_queue_pop_head(&account->waiting));
    if (!error && request->unfinished) {
        request->hidden_run = request->arrival.run;
        send_to_store(request);
        return;
    }
    if (request->hidden_run && (error || request->run != request->hidden_run))
        pruning_discard(request->server, request->hidden_run);
    if (error) {
        request_refuse(request, error);
        return;
    }
    dispatcher_add(request->server->dispatcher, request->pending);
    (request->routed ? go_on : route)(request);
}

static void send_to_store(Request *request)
{
    Account *account = request->connection->account;
    if (account->in_store >= MOST_IN_STORE_PER_USER) {
        set_aside(request);
        g_queue_push_tail(&account->waiting, request);
        return;
    }
    account->in_store++;
    store_call(request->server->store, request->routed ? request->type->mode : STORE_READ,
               work_in_store, on_stored, request);
}

static void unpark(void *data)
{
    Request *request = data;
    timer_stop(request->parked);
    g_queue_remove(&request->server->parked, request);
    send_to_store(request);
}

void request_park(Request *request, guint64 milliseconds)
{
    set_aside(request);
    request->parked = timer_new(request->server->loop, unpark, request);
    timer_start(request->parked, milliseconds);
    g_queue_push_tail(&request->server->parked, request);
}

void requests_wake(Server *server, gint64 run)
{
    for (GList *link = server->parked.head, *next; link; link = next) {
        next = link->next;
        if (((Request *)link->data)->run == run)
            unpark(link->data);
    }
}

void request_begin(Connection *connection, GBytes *frame)
{
    Request *request = connection->request = g_new(Request, 1);
    *request =
        (Request){.connection = connection,
                  .server = connection->server,
                  .caller = &connection->caller,
                  .frame = g_bytes_ref(frame),
                  .out = message_new(NULL),
                  .arrival = {.owner = &connection->caller, .config = connection->server->config},
                  .pending = pending_list_new()};
    g_autoptr(GError) error = NULL;
    if (message_head_size(frame) > LOOP_HEAD_BYTES)
        send_to_store(request);
    else if (understand(request, &error))
        route(request);
    else
        request_refuse(request, error);
}
