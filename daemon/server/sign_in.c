#include "server/sign_in.h"

#include "server/identity.h"
#include "spind/fault.h"
#include "store/users.h"

typedef struct {
    uv_work_t work;
    Server *server;
    int fd;
    char *named; /* by the gateway; NULL for the socket's peer */
    Caller caller;
    bool is_stranger; /* the store has no id for them yet */
    GError *error;
    SignedIn *done;
    void *data;
} SignIn;

static void finish(SignIn *sign_in, const GError *error)
{
    sign_in->done(sign_in->data, sign_in->caller, error);
    g_clear_error(&sign_in->error);
    g_free(sign_in->named);
    g_free(sign_in);
}

static bool find_id(Db *db, void *data, G_GNUC_UNUSED GError **error)
{
    SignIn *sign_in = data;
    Caller *caller = &sign_in->caller;
    gint64 account = caller->uid < FIRST_WEB_UID ? (gint64)caller->uid : NO_UID;
    gint64 uid = sign_in->is_stranger ? users_admit(db, caller->name)
                                      : users_find(db, caller->name, account);
    sign_in->is_stranger = uid == NO_UID;
    if (!sign_in->is_stranger)
        caller->uid = uid;
    return true;
}

static void on_stored(void *data, const GError *error)
{
    SignIn *sign_in = data;
    if (!error && sign_in->is_stranger)
        store_call(sign_in->server->store, STORE_DURABLE, find_id, on_stored, sign_in);
    else
        finish(sign_in, error);
}

static void look_up(uv_work_t *work)
{
    SignIn *sign_in = work->data;
    const Config *config = sign_in->server->config;
    if (sign_in->named) {
        identity_look_up_name(sign_in->named, config, &sign_in->caller, &sign_in->error);
        return;
    }
    identity_look_up(sign_in->fd, config, &sign_in->caller);
    if (config->gateway && sign_in->caller.uid >= FIRST_WEB_UID)
        fault(&sign_in->error, FAULT_DENIED, "uids from %u on are kept for web users",
              FIRST_WEB_UID);
}

/* A uid without an account goes by its number, which may be some web user's name. */
static bool may_be_web_user(const SignIn *sign_in)
{
    const Config *config = sign_in->server->config;
    g_autofree char *number = g_strdup_printf("%u", sign_in->caller.uid);
    return sign_in->named || (config->gateway && !g_str_equal(number, sign_in->caller.name) &&
                              !identity_is_gateway(config, &sign_in->caller));
}

static void on_looked_up(uv_work_t *work, G_GNUC_UNUSED int status)
{
    SignIn *sign_in = work->data;
    if (!sign_in->error && sign_in->server->stopping)
        fault(&sign_in->error, FAULT_UNAVAILABLE, "spind is stopping");
    if (!sign_in->error && may_be_web_user(sign_in))
        store_call(sign_in->server->store, STORE_READ, find_id, on_stored, sign_in);
    else
        finish(sign_in, sign_in->error);
}

static void begin(SignIn start)
{
    SignIn *sign_in = g_memdup2(&start, sizeof start);
    sign_in->work.data = sign_in;
    uv_queue_work(sign_in->server->loop, &sign_in->work, look_up, on_looked_up);
}

void sign_in_peer(Server *server, int fd, guint32 uid, SignedIn *done, void *data)
{
    begin((SignIn){.server = server, .fd = fd, .caller.uid = uid, .done = done, .data = data});
}

void sign_in_named(Server *server, const char *name, SignedIn *done, void *data)
{
    begin((SignIn){.server = server, .named = g_strdup(name), .done = done, .data = data});
}
