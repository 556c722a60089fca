#include "daemon/fan_out.h"

#define CONNECTIONS 8

/* Goes on from the first call that has no reply yet. */
static bool call_rest(const Client *model, const FanOut *calls, guint *done, GError **error)
{
    g_autoptr(GPtrArray) clients = g_ptr_array_new_with_free_func((GDestroyNotify)client_free);
    for (int i = 0; i < CONNECTIONS; i++)
        g_ptr_array_add(clients, client_twin(model));
    for (guint asked = *done; *done < calls->count; ++*done) {
        for (; asked < MIN(calls->count, *done + CONNECTIONS); asked++) {
            g_autoptr(Message) request = calls->make_request(calls->data, asked);
            if (!client_send(clients->pdata[asked % CONNECTIONS], request, error))
                return false;
        }
        g_autoptr(Message) reply = client_receive(clients->pdata[*done % CONNECTIONS], error);
        if (!reply || !calls->take_reply(calls->data, *done, reply, error))
            return false;
    }
    return true;
}

bool fan_out(Client *client, const FanOut *calls, GError **error)
{
    guint done = 0;
    for (int losses = 0; !call_rest(client, calls, &done, error); losses++)
        if (!client_recover(client, losses, error))
            return false;
    return true;
}
