/* Frames over a libuv stream: a client's socket, or a worker's standard streams. */
#pragma once

#include "spind/message.h"

#include <uv.h>

typedef struct Link Link;

/* None is called after link_close. `admit` and `sent` may be NULL. */
typedef struct {
    /* May refuse a frame before memory is spent on it. */
    bool (*admit)(void *owner, size_t size, GError **error);
    void (*received)(void *owner, GBytes *frame);
    void (*sent)(void *owner);
    /* Reading has stopped for good. FAULT_UNAVAILABLE means that the peer is gone. */
    void (*failed)(void *owner, const GError *error);
} LinkEvents;

Link *link_new(uv_loop_t *loop, MessageLimits limits, const LinkEvents *events, void *owner);
/* For uv_accept or uv_spawn to connect. */
uv_stream_t *link_stream(Link *link);
void link_read(Link *link, bool wanted);
/* How much of the next frame has come. */
size_t link_filled(const Link *link);
void link_send(Link *link, GBytes *frame);
void link_send_message(Link *link, const Message *message);
/* Drops what is unsent. The loop then frees the link. */
void link_close(Link *link);
