/* A one-shot libuv timer that owns its handle. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <uv.h>

typedef struct Timer Timer;

Timer *timer_new(uv_loop_t *loop, void (*ring)(void *data), void *data);
/* Replaces an earlier setting. */
void timer_start(Timer *timer, guint64 milliseconds);
void timer_stop(Timer *timer);
bool timer_is_running(const Timer *timer);
/* It never rings again. The loop then frees it. */
void timer_close(Timer *timer);
