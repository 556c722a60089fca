#include "worker/inbox.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define NUDGE_US 500

struct Inbox {
    int fd, cancel_fd;
    bool remote;
    Gauge *gauge;
    GThread *reader;
    GMutex sending;
    GMutex lock; /* guards the rest */
    GCond changed;
    GQueue jobs;
    gint64 current; /* the id of the job last taken */
    bool closed;
    bool mid_frame; /* a part of a message has come */
    bool nudged;    /* the last message was a nudge, and we have sent nothing since */
};

static void cancel(Inbox *inbox, gint64 id)
{
    if (id == inbox->current)
        eventfd_write(inbox->cancel_fd, 1);
    for (GList *link = inbox->jobs.head; link; link = link->next) {
        Message *job = link->data;
        if (json_int(job->head, "id", 0) == id)
            json_set_flag(job->head, "cancelled", true);
    }
}

static void grant(Inbox *inbox, gint64 id, int cores)
{
    if (id == inbox->current)
        inbox->gauge->pulse.cores = cores;
    for (GList *link = inbox->jobs.head; link; link = link->next) {
        Message *job = link->data;
        if (json_int(job->head, "id", 0) == id)
            json_set_number(job->head, "cores", cores);
    }
}

void inbox_send(Inbox *inbox, const Message *message)
{
    g_mutex_lock(&inbox->sending);
    message_send(STDOUT_FILENO, message, NULL);
    g_mutex_unlock(&inbox->sending);
}

static void await_frame(Inbox *inbox)
{
    poll(&(struct pollfd){inbox->fd, POLLIN, 0}, 1, -1);
    g_mutex_lock(&inbox->lock);
    inbox->mid_frame = true;
    g_mutex_unlock(&inbox->lock);
    g_cond_signal(&inbox->changed);
}

static void *read_messages(void *data)
{
    Inbox *inbox = data;
    for (bool open = true; open;) {
        if (inbox->remote)
            await_frame(inbox);
        g_autoptr(Message) message = message_receive(inbox->fd, NULL);
        open = message != NULL;
        bool ping = open && json_is(message->head, "type", "ping");
        if (ping) {
            gauge_report(inbox->gauge, message->head);
            inbox_send(inbox, message);
        }
        g_mutex_lock(&inbox->lock);
        inbox->closed = !open;
        inbox->mid_frame = false;
        inbox->nudged = open && json_is(message->head, "type", "nudge");
        if (!open)
            cancel(inbox, inbox->current);
        else if (json_is(message->head, "type", "cancel"))
            cancel(inbox, json_int(message->head, "id", 0));
        else if (json_is(message->head, "type", "cores"))
            grant(inbox, json_int(message->head, "id", 0), json_int(message->head, "cores", 1));
        else if (!ping && !inbox->nudged)
            g_queue_push_tail(&inbox->jobs, g_steal_pointer(&message));
        g_mutex_unlock(&inbox->lock);
        g_cond_signal(&inbox->changed);
    }
    return NULL;
}

Inbox *inbox_open(int fd, bool remote, Gauge *gauge)
{
    Inbox *inbox = g_new0(Inbox, 1);
    inbox->fd = fd;
    inbox->remote = remote;
    inbox->gauge = gauge;
    inbox->cancel_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    g_mutex_init(&inbox->sending);
    g_mutex_init(&inbox->lock);
    g_cond_init(&inbox->changed);
    inbox->reader = g_thread_new("inbox", read_messages, inbox);
    return inbox;
}

/* Bytes that we leave unanswered hold up the daemon's next ones: see on_quiet in pool/seat.c. */
static void await_change(Inbox *inbox)
{
    if (!inbox->mid_frame && !inbox->nudged) {
        g_cond_wait(&inbox->changed, &inbox->lock);
    } else if (!g_cond_wait_until(&inbox->changed, &inbox->lock,
                                  g_get_monotonic_time() + NUDGE_US)) {
        inbox->nudged = false;
        g_mutex_unlock(&inbox->lock);
        g_autoptr(Message) nudge = message_new("nudge");
        inbox_send(inbox, nudge);
        g_mutex_lock(&inbox->lock);
    }
}

Message *inbox_take(Inbox *inbox)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&inbox->lock);
    inbox->nudged = false;
    while (!inbox->closed && g_queue_is_empty(&inbox->jobs))
        await_change(inbox);
    if (inbox->closed)
        return NULL;
    Message *job = g_queue_pop_head(&inbox->jobs);
    eventfd_t earlier;
    eventfd_read(inbox->cancel_fd, &earlier);
    inbox->current = json_int(job->head, "id", 0);
    gauge_reset(inbox->gauge);
    inbox->gauge->pulse.cores = json_int(job->head, "cores", 1);
    if (json_flag(job->head, "cancelled"))
        cancel(inbox, inbox->current);
    return job;
}

int inbox_cancel_fd(const Inbox *inbox)
{
    return inbox->cancel_fd;
}

void inbox_close(Inbox *inbox)
{
    g_thread_join(inbox->reader);
    g_queue_clear_full(&inbox->jobs, (GDestroyNotify)message_free);
    g_mutex_clear(&inbox->sending);
    g_mutex_clear(&inbox->lock);
    g_cond_clear(&inbox->changed);
    close(inbox->cancel_fd);
    g_free(inbox);
}
