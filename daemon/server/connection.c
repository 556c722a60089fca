#include "server/connection.h"

#include "server/identity.h"
#include "server/request.h"
#include "server/sign_in.h"
#include "spind/fault.h"

#include <unistd.h>

#define SMALL_REPLY_BYTES (64 << 10)

static void set_buffered(Connection *connection, gint64 bytes)
{
    connection->account->buffered_bytes += bytes - connection->buffered_bytes;
    connection->buffered_bytes = bytes;
}

static bool join_account(Connection *connection, GError **error)
{
    Server *server = connection->server;
    void *key = GUINT_TO_POINTER(connection->caller.uid);
    if (!(connection->account = g_hash_table_lookup(server->accounts, key)))
        g_hash_table_insert(server->accounts, key, connection->account = g_new0(Account, 1));
    return ++connection->account->connections <= server->config->quotas.connections ||
           fault(error, FAULT_LIMIT, "you have reached your quota of %d open connections",
                 server->config->quotas.connections);
}

static void leave_account(Connection *connection)
{
    set_buffered(connection, 0);
    if (--connection->account->connections == 0)
        g_hash_table_remove(connection->server->accounts, GUINT_TO_POINTER(connection->caller.uid));
}

void connection_close(Connection *connection)
{
    Server *server = connection->server;
    connection->closing = true;
    if (connection->looking_up)
        return;
    if (connection->request)
        request_free(connection->request);
    leave_account(connection);
    g_queue_unlink(&server->connections, &connection->place);
    link_close(connection->link);
    g_ptr_array_unref(connection->uploads);
    if (connection->snapshot_fd >= 0)
        close(connection->snapshot_fd);
    g_free(connection->caller.name);
    g_free(connection);
    server_note_activity(server);
}

bool connection_reserve(Connection *connection, size_t size, GError **error)
{
    int quota_mb = connection->server->config->quotas.upload_mb;
    if (connection->account->buffered_bytes + (gint64)size > quota_mb * MIB)
        return fault(error, FAULT_LIMIT,
                     "this would exceed your quota of %d MB in transit; submit less at a time",
                     quota_mb);
    set_buffered(connection, connection->buffered_bytes + size);
    return true;
}

void connection_reply(Connection *connection, const Message *reply)
{
    g_autoptr(GBytes) frame = message_encode(reply);
    g_autoptr(GError) error = NULL;
    if (g_bytes_get_size(frame) > SMALL_REPLY_BYTES && !connection_reserve(connection, 0, &error)) {
        g_autoptr(Message) refusal = message_new_error(error);
        g_bytes_unref(frame);
        frame = message_encode(refusal);
    }
    set_buffered(connection, connection->upload_bytes + g_bytes_get_size(frame));
    link_send(connection->link, frame);
}

/* The reason fits the socket's empty buffer, so it is written before the socket closes. */
static void turn_away(Connection *connection, const GError *error)
{
    g_message("uid %u turned away: %s", connection->caller.uid, error->message);
    g_autoptr(Message) reply = message_new_error(error);
    connection_reply(connection, reply);
    connection_close(connection);
}

static bool admit_frame(void *data, size_t size, GError **error)
{
    return connection_reserve(data, size, error);
}

static void on_received(void *data, GBytes *frame)
{
    Connection *connection = data;
    link_read(connection->link, false);
    request_begin(connection, frame);
}

static void on_sent(void *data)
{
    Connection *connection = data;
    set_buffered(connection, connection->upload_bytes);
    link_read(connection->link, true);
}

static void on_failed(void *data, const GError *error)
{
    if (g_error_matches(error, FAULT, FAULT_UNAVAILABLE))
        connection_close(data);
    else
        turn_away(data, error);
}

static const LinkEvents LINK_EVENTS = {admit_frame, on_received, on_sent, on_failed};

static int fd_of(Connection *connection)
{
    int fd = -1;
    uv_fileno((uv_handle_t *)link_stream(connection->link), &fd);
    return fd;
}

static bool become(Connection *connection, const Caller *caller, GError **error)
{
    leave_account(connection);
    g_free(connection->caller.name);
    connection->caller = (Caller){caller->uid, g_strdup(caller->name), caller->staff};
    return join_account(connection, error);
}

static void on_signed_in(void *data, Caller caller, const GError *error)
{
    Connection *connection = data;
    G_GNUC_UNUSED g_autofree char *name = caller.name;
    g_autoptr(GError) refusal = NULL;
    connection->looking_up = false;
    if (connection->closing) {
        connection_close(connection);
    } else if (error || !become(connection, &caller, &refusal)) {
        turn_away(connection, error ? error : refusal);
    } else if (connection->request) {
        connection->is_gateway = false;
        request_answer_identity(connection->request);
    } else {
        connection->is_gateway = identity_is_gateway(connection->server->config, &caller);
        link_read(connection->link, true);
    }
}

void connection_act_for(Connection *connection, const char *name)
{
    connection->looking_up = true;
    sign_in_named(connection->server, name, on_signed_in, connection);
}

static GPtrArray *new_uploads(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
}

void connection_accept(Server *server)
{
    Connection *connection = g_new(Connection, 1);
    *connection = (Connection){
        .server = server,
        .link = link_new(server->loop, REQUEST_LIMITS, &LINK_EVENTS, connection),
        .place = {.data = connection},
        .uploads = new_uploads(),
        .snapshot_fd = -1,
    };
    bool known = uv_accept((uv_stream_t *)&server->listener, link_stream(connection->link)) == 0 &&
                 identity_read_uid(fd_of(connection), &connection->caller);
    g_autoptr(GError) error = NULL;
    bool has_room = join_account(connection, &error);
    g_queue_push_tail_link(&server->connections, &connection->place);

    if (!known) {
        connection_close(connection);
    } else if (!has_room) {
        turn_away(connection, error);
    } else {
        connection->looking_up = true;
        sign_in_peer(server, fd_of(connection), connection->caller.uid, on_signed_in, connection);
    }
}

void connection_keep_upload(Connection *connection, GBytes *frame)
{
    /* Even the smallest frame costs bookkeeping, and a head turns into rows that all wait for. */
    const gint64 overhead = 128 + 7 * message_head_size(frame);
    g_ptr_array_add(connection->uploads, g_bytes_ref(frame));
    connection->upload_bytes += g_bytes_get_size(frame) + overhead;
}

GPtrArray *connection_take_uploads(Connection *connection)
{
    GPtrArray *uploads = connection->uploads;
    connection->uploads = new_uploads();
    connection->upload_bytes = 0;
    return uploads;
}
