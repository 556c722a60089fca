#include "link.h"

#include "spind/fault.h"

#include <string.h>

struct Link {
    uv_pipe_t pipe;
    MessageLimits limits;
    const LinkEvents *events;
    void *owner;

    /* Reads ask for exactly the rest of the prefix or of the frame, so nothing is ever left over
     * and a paused link holds no input. */
    guint8 prefix[MESSAGE_PREFIX_SIZE];
    guint8 *frame; /* NULL while the prefix is read */
    size_t filled, size;
};

typedef struct {
    uv_write_t request;
    GBytes *frame;
} Write;

Link *link_new(uv_loop_t *loop, MessageLimits limits, const LinkEvents *events, void *owner)
{
    Link *link = g_new(Link, 1);
    *link = (Link){.limits = limits, .events = events, .owner = owner};
    uv_pipe_init(loop, &link->pipe, false);
    link->pipe.data = link;
    return link;
}

uv_stream_t *link_stream(Link *link)
{
    return (uv_stream_t *)&link->pipe;
}

static void fail(Link *link, GError *taken)
{
    uv_read_stop(link_stream(link));
    link->events->failed(link->owner, taken);
    g_error_free(taken);
}

static void lose(Link *link, int status)
{
    fail(link, g_error_new_literal(FAULT, FAULT_UNAVAILABLE, uv_strerror(status)));
}

static void offer_room(uv_handle_t *handle, G_GNUC_UNUSED size_t suggested, uv_buf_t *room)
{
    Link *link = handle->data;
    guint8 *start = link->frame ? link->frame : link->prefix;
    size_t size = link->frame ? link->size : sizeof link->prefix;
    *room = uv_buf_init((char *)start + link->filled, size - link->filled);
}

static bool begin_frame(Link *link)
{
    GError *error = NULL;
    link->size = message_frame_size(link->prefix, link->limits, &error);
    if (!link->size ||
        (link->events->admit && !link->events->admit(link->owner, link->size, &error))) {
        fail(link, error);
        return false;
    }
    link->frame = memcpy(g_malloc(link->size), link->prefix, sizeof link->prefix);
    return true;
}

static void on_read(uv_stream_t *stream, ssize_t size, G_GNUC_UNUSED const uv_buf_t *room)
{
    Link *link = stream->data;
    if (size < 0) {
        lose(link, size);
        return;
    }
    link->filled += size;
    if (!link->frame && (link->filled < sizeof link->prefix || !begin_frame(link)))
        return;
    if (link->filled == link->size) {
        g_autoptr(GBytes) frame = g_bytes_new_take(g_steal_pointer(&link->frame), link->size);
        link->filled = 0;
        link->events->received(link->owner, frame);
    }
}

void link_read(Link *link, bool wanted)
{
    if (wanted)
        uv_read_start(link_stream(link), offer_room, on_read);
    else
        uv_read_stop(link_stream(link));
}

size_t link_filled(const Link *link)
{
    return link->filled;
}

static void free_write(Write *write)
{
    g_bytes_unref(write->frame);
    g_free(write);
}

static void on_written(uv_write_t *request, int status)
{
    Link *link = request->handle->data;
    free_write((Write *)request);
    if (uv_is_closing((uv_handle_t *)&link->pipe))
        return;
    if (status < 0)
        lose(link, status);
    else if (link->events->sent)
        link->events->sent(link->owner);
}

void link_send(Link *link, GBytes *frame)
{
    Write *write = g_new(Write, 1);
    write->frame = g_bytes_ref(frame);
    uv_buf_t buffer = uv_buf_init((char *)g_bytes_get_data(frame, NULL), g_bytes_get_size(frame));
    if (uv_write(&write->request, link_stream(link), &buffer, 1, on_written) != 0)
        free_write(write);
}

void link_send_message(Link *link, const Message *message)
{
    g_autoptr(GBytes) frame = message_encode(message);
    link_send(link, frame);
}

static void free_link(uv_handle_t *handle)
{
    Link *link = handle->data;
    g_free(link->frame);
    g_free(link);
}

void link_close(Link *link)
{
    uv_close((uv_handle_t *)&link->pipe, free_link);
}
