#include "upload/nursery.h"

#include "upload/body.h"
#include "upload/confinement.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define ORDERS_FD 3
#define MOST_REMOVALS 100

struct Nursery {
    int orders;   /* a socket on which each packet asks for one child */
    char *prefix; /* of the names of this server's folders */
};

typedef struct {
    int parent, spool, daemon;
} Descriptors;

typedef struct {
    struct msghdr header;
    struct iovec data;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(Descriptors))];
} Order;

static struct cmsghdr *order_init(Order *order)
{
    *order = (Order){.header = {.msg_iov = &order->data,
                                .msg_iovlen = 1,
                                .msg_control = order->control,
                                .msg_controllen = sizeof order->control},
                     .data = {&order->byte, 1}};
    return (struct cmsghdr *)order->control;
}

static Message *perform(const cJSON *job, GBytes *filter, const Descriptors *fds, GError **error)
{
    const Route *route = &ROUTES[json_int(job, "route", 0)];
    Call call = call_new(client_new(NULL), cJSON_CreateObject());
    call.client->fd = fds->daemon;
    call.client->never_reconnect = true;
    call.named = json_get(job, "named");
    if (!confinement_enter(filter, json_text(job, "folder"), route->upload, error) ||
        !body_unpack(&call, route, fds->spool, json_flag(job, "attached"), error))
        return NULL;
    if (!json_text(call.args, "token"))
        json_set_copy(call.args, "token", json_get(job, "token"));
    if (!route->handle(&call, error))
        return NULL;
    Message *reply = message_new(NULL);
    json_set(reply->head, "json", message_add_blob(reply, call.reply));
    return reply;
}

/* It frees nothing. */
G_GNUC_NORETURN static void be_child(GBytes *filter, const Descriptors *fds)
{
    close(ORDERS_FD);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    GError *error = NULL;
    Message *job = message_receive(fds->parent, &error);
    Message *reply = job ? perform(job->head, filter, fds, &error) : NULL;
    message_send(fds->parent, reply ? reply : message_new_error(error), NULL);
    _exit(EXIT_SUCCESS);
}

/* For a server that was killed. A child may write on until its folder is gone. */
static void remove_folders(const char *prefix)
{
    g_autoptr(GDir) all = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; all && (name = g_dir_read_name(all));) {
        if (!g_str_has_prefix(name, prefix))
            continue;
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
        struct stat info;
        for (int i = 0; i < MOST_REMOVALS && lstat(path, &info) == 0 && info.st_uid == geteuid();
             i++)
            folder_remove(path);
    }
}

G_GNUC_NORETURN static void be_nursery(int orders, const char *prefix)
{
    dup2(orders, ORDERS_FD);
    closefrom(ORDERS_FD + 1);
    dup2(STDERR_FILENO, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    /* It ends with the server, whatever signal their group gets. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGCHLD, SIG_IGN);
    GBytes *filter = confinement_filter();
    Order order;
    for (struct cmsghdr *rights;
         rights = order_init(&order), recvmsg(ORDERS_FD, &order.header, 0) > 0;) {
        Descriptors fds;
        memcpy(&fds, CMSG_DATA(rights), sizeof fds);
        if (fork() == 0)
            be_child(filter, &fds);
        close(fds.parent);
        close(fds.spool);
        close(fds.daemon);
    }
    remove_folders(prefix);
    _exit(EXIT_SUCCESS);
}

Nursery *nursery_start(GError **error)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *prefix = g_strdup_printf("spind-web-%.8s-", unique);
    int ends[2];
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid < 0) {
        fault(error, FAULT_INTERNAL, "cannot start a process: %s", g_strerror(errno));
        return NULL;
    }
    if (pid == 0)
        be_nursery(ends[1], prefix);
    close(ends[1]);
    return g_memdup2(&(Nursery){ends[0], g_steal_pointer(&prefix)}, sizeof(Nursery));
}

void nursery_free(Nursery *nursery)
{
    close(nursery->orders);
    g_free(nursery->prefix);
    g_free(nursery);
}

/* A socket to the new child, or -1. */
static int order_child(const Nursery *nursery, int spool, int daemon, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fault(error, FAULT_UNAVAILABLE, "cannot start a process: %s", g_strerror(errno));
        return -1;
    }
    Order order;
    struct cmsghdr *rights = order_init(&order);
    *rights = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(Descriptors)),
                               .cmsg_level = SOL_SOCKET,
                               .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &(Descriptors){ends[1], spool, daemon}, sizeof(Descriptors));
    bool sent = sendmsg(nursery->orders, &order.header, 0) > 0;
    /* Only a new server can have a new nursery. */
    if (!sent && (errno == EPIPE || errno == ECONNRESET))
        g_error("the process that starts the uploads' children has died");
    close(ends[1]);
    if (sent)
        return ends[0];
    close(ends[0]);
    fault(error, FAULT_UNAVAILABLE, "cannot start a process");
    return -1;
}

static bool take_reply(Client *child, const Route *route, Call *call, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Message) reply = client_receive(child, &failure);
    GBytes *json = reply ? message_blob(reply, json_get(reply->head, "json")) : NULL;
    if (json)
        return (call->reply = g_bytes_ref(json));
    if (reply)
        return json_to_fault(json_get(reply->head, "error"), error);
    if (g_error_matches(failure, FAULT, FAULT_CANCELLED))
        return fault(error, FAULT_UNAVAILABLE, "the server is stopping");
    return fault(error, FAULT_LIMIT,
                 "the upload could not be read within the limits of %d MiB of memory and %d s",
                 route->upload->memory_mb, route->upload->cpu_seconds);
}

bool nursery_call(Nursery *nursery, const Route *route, Call *call, int spool, bool has_attachments,
                  GError **error)
{
    g_autofree char *pattern = g_strconcat(nursery->prefix, "XXXXXX", NULL);
    g_autofree char *folder =
        client_connect(call->client, error) ? g_dir_make_tmp(pattern, error) : NULL;
    if (!folder)
        return false;
    g_autofree char *token = g_uuid_string_random();
    g_autoptr(Message) job = message_new(NULL);
    json_set_number(job->head, "route", route - ROUTES);
    json_set_copy(job->head, "named", call->named);
    json_set_text(job->head, "folder", folder);
    json_set_text(job->head, "token", token);
    json_set_flag(job->head, "attached", has_attachments);
    /* The child speaks in frames, as the daemon does. */
    g_autoptr(Client) child = client_twin(call->client);
    child->fd = order_child(nursery, spool, call->client->fd, error);
    bool done =
        child->fd >= 0 && client_send(child, job, error) && take_reply(child, route, call, error);
    folder_remove(folder);
    return done;
}
