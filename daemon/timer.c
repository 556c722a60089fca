#include "timer.h"

struct Timer {
    uv_timer_t handle;
    void (*ring)(void *data);
    void *data;
};

Timer *timer_new(uv_loop_t *loop, void (*ring)(void *data), void *data)
{
    Timer *timer = g_new(Timer, 1);
    *timer = (Timer){.ring = ring, .data = data};
    uv_timer_init(loop, &timer->handle);
    return timer;
}

static void on_time(uv_timer_t *handle)
{
    Timer *timer = (Timer *)handle;
    timer->ring(timer->data);
}

void timer_start(Timer *timer, guint64 milliseconds)
{
    uv_timer_start(&timer->handle, on_time, milliseconds, 0);
}

void timer_stop(Timer *timer)
{
    uv_timer_stop(&timer->handle);
}

bool timer_is_running(const Timer *timer)
{
    return uv_is_active((const uv_handle_t *)&timer->handle);
}

static void free_timer(uv_handle_t *handle)
{
    g_free(handle);
}

void timer_close(Timer *timer)
{
    uv_close((uv_handle_t *)&timer->handle, free_timer);
}
