/* Many requests that each keep a worker busy. A connection carries one at a time, so they go over
 * several. */
#pragma once

#include "daemon/client.h"

typedef struct {
    guint count;
    /* May be asked twice for an index, if the daemon restarts. */
    Message *(*make_request)(void *data, guint index);
    /* Gets each reply once, in order. One that holds an error is passed on as it is. */
    bool (*take_reply)(void *data, guint index, const Message *reply, GError **error);
    void *data;
} FanOut;

bool fan_out(Client *client, const FanOut *calls, GError **error);
