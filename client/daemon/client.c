#include "daemon/client.h"

#include "daemon/private_daemon.h"
#include "spind/fault.h"
#include "spind/places.h"

#include <poll.h>
#include <unistd.h>

#define RECONNECT_US (30 * G_USEC_PER_SEC)
#define RECONNECT_NAP_US 20000
#define MOST_RECONNECTIONS 100

/* A service that is switched on counts even while it is down: its runs must not end up elsewhere.
 */
static bool service_is_installed(void)
{
    g_autofree char *folder = g_path_get_dirname(SYSTEM_SOCKET);
    return g_file_test(folder, G_FILE_TEST_EXISTS) ||
           g_file_test("/etc/systemd/system/sockets.target.wants/spind.socket", G_FILE_TEST_EXISTS);
}

Client *client_new(const char *socket)
{
    if (!socket)
        socket = g_getenv("SPIND_SOCKET");
    if (!socket || !*socket)
        socket = service_is_installed() ? SYSTEM_SOCKET : NULL;
    Client *client = g_new(Client, 1);
    *client = (Client){.socket = g_strdup(socket), .fd = -1, .wake_fd = -1};
    return client;
}

Client *client_twin(const Client *client)
{
    Client *twin = g_memdup2(client, sizeof *client);
    twin->socket = g_strdup(client->socket);
    twin->acts_for = g_strdup(client->acts_for);
    twin->fd = -1;
    return twin;
}

void client_notice(const Client *client, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    if (client->events.notice)
        client->events.notice(text);
}

static void disconnect(Client *client)
{
    if (client->fd >= 0)
        close(client->fd);
    client->fd = -1;
}

void client_free(Client *client)
{
    disconnect(client);
    g_free(client->socket);
    g_free(client->acts_for);
    g_free(client);
}

static bool name_user(Client *client, GError **error)
{
    g_autoptr(Message) request = message_new("act");
    json_set_text(request->head, "user", client->acts_for);
    message_send(client->fd, request, NULL);
    g_autoptr(Message) reply = client_receive(client, error);
    const cJSON *refusal = reply ? json_get(reply->head, "error") : NULL;
    if (refusal && !json_to_fault(refusal, error))
        disconnect(client);
    return client->fd >= 0;
}

bool client_connect(Client *client, GError **error)
{
    if (client->fd >= 0)
        return true;
    client->fd = client->socket ? places_connect(client->socket, error)
                                : private_daemon_connect(!client->never_start, error);
    return client->fd >= 0 && (!client->acts_for || name_user(client, error));
}

static bool is_interrupted(const Client *client, GError **error)
{
    return client->interruptible && client->events.is_cancelled && client->events.is_cancelled() &&
           !fault(error, FAULT_CANCELLED, "interrupted");
}

static bool reconnect(Client *client, GError **error)
{
    gint64 give_up = g_get_monotonic_time() + RECONNECT_US;
    while (!is_interrupted(client, error)) {
        g_usleep(RECONNECT_NAP_US);
        bool last_try = !client->socket || g_get_monotonic_time() > give_up;
        if (client_connect(client, last_try ? error : NULL) || last_try)
            break;
    }
    return client->fd >= 0;
}

bool client_send(Client *client, const Message *request, GError **error)
{
    if (!client_connect(client, error))
        return false;
    /* A daemon that refuses a message hangs up early, and its reason is still there to read. */
    message_send(client->fd, request, NULL);
    return true;
}

Message *client_receive(Client *client, GError **error)
{
    struct pollfd readable[] = {{client->fd, POLLIN, 0},
                                {client->interruptible ? client->wake_fd : -1, POLLIN, 0}};
    Message *reply = NULL;
    int ready = -1, patience = client->patience_seconds;
    while (ready < 0 && !is_interrupted(client, error))
        ready = poll(readable, G_N_ELEMENTS(readable), patience ? patience * 1000 : -1);
    if (ready > 0 && !readable[0].revents)
        fault(error, FAULT_CANCELLED, "interrupted");
    else if (ready > 0)
        reply = message_receive(client->fd, error);
    else if (ready == 0)
        fault(error, FAULT_LIMIT, "no answer came within %d s", patience);
    if (!reply)
        disconnect(client);
    return reply;
}

/* Stops early at a reply that holds an error. */
static Message *exchange(Client *client, Message *const *requests, size_t count, GError **error)
{
    Message *reply = NULL;
    for (size_t i = 0; i < count; i++) {
        message_free(reply);
        reply = client_send(client, requests[i], error) ? client_receive(client, error) : NULL;
        if (!reply || json_get(reply->head, "error"))
            break;
    }
    return reply;
}

bool client_recover(Client *client, int losses, GError **error)
{
    if (!g_error_matches(*error, FAULT, FAULT_UNAVAILABLE) || client->never_reconnect ||
        losses == MOST_RECONNECTIONS)
        return false;
    if (losses == 0)
        client_notice(client, "%s; reconnecting", (*error)->message);
    g_clear_error(error);
    disconnect(client);
    return reconnect(client, error);
}

Message *client_call_all(Client *client, Message *const *requests, size_t count, GError **error)
{
    if (!client_connect(client, error))
        return NULL;
    for (int losses = 0;; losses++) {
        GError *failure = NULL;
        g_autoptr(Message) reply = exchange(client, requests, count, &failure);
        if (reply) {
            const cJSON *refusal = json_get(reply->head, "error");
            return !refusal || json_to_fault(refusal, error) ? g_steal_pointer(&reply) : NULL;
        }
        if (!client_recover(client, losses, &failure)) {
            g_propagate_error(error, failure);
            return NULL;
        }
    }
}

Message *client_call(Client *client, const Message *request, GError **error)
{
    return client_call_all(client, (Message *const *)&request, 1, error);
}

cJSON *client_ask(Client *client, Message *request, GError **error)
{
    g_autoptr(Message) reply = client_call(client, request, error);
    message_free(request);
    return reply ? g_steal_pointer(&reply->head) : NULL;
}
