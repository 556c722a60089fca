#include "pool/seat.h"

#include "spind/fault.h"

#include <signal.h>
#include <unistd.h>

static void greet(Seat *seat, const cJSON *hello)
{
    cJSON *tools = json_get(hello, "tools");
    json_set_text(json_get(tools, "spind"), "stamp", seat->build);
    g_free(seat->tools);
    g_free(seat->host);
    seat->tools = json_print(tools);
    seat->host = g_strdup(json_text(hello, "host"));
    seat->events->announced(seat->owner, seat);
}

static void on_failed(void *owner, const GError *error)
{
    Seat *seat = owner;
    bool garbled = !g_error_matches(error, FAULT, FAULT_UNAVAILABLE);
    if (garbled)
        g_warning("worker %s: %s", seat->name, error->message);
    seat_kill(seat);
}

static void on_received(void *owner, GBytes *frame)
{
    Seat *seat = owner;
    g_autoptr(GError) error = NULL;
    g_autoptr(Message) message = message_decode(frame, &error);
    seat->silent_seconds = 0;
    if (!message)
        on_failed(seat, error);
    else if (json_is(message->head, "type", "hello"))
        greet(seat, message->head);
    else if (!json_is(message->head, "type", "ping"))
        seat->events->replied(seat->owner, seat, g_steal_pointer(&message));
}

static const LinkEvents LINK_EVENTS = {.received = on_received, .failed = on_failed};

static void on_closed(uv_handle_t *handle)
{
    Seat *seat = handle->data;
    g_free(handle);
    seat->process = NULL;
    seat->events->lost(seat->owner, seat);
}

static void forget_process(Seat *seat)
{
    seat_dismiss(seat);
    uv_close((uv_handle_t *)seat->process, on_closed);
}

static void on_exit_of(uv_process_t *process, int64_t status, int signal)
{
    Seat *seat = process->data;
    if (status || signal)
        g_warning("worker %s ended with %s %d", seat->name, signal ? "signal" : "status",
                  signal ? signal : (int)status);
    forget_process(seat);
}

void seat_start(Seat *seat, uv_loop_t *loop, const char *file, char **argv, const Message *setup)
{
    int ends[2] = {-1, -1};
    int status = uv_socketpair(SOCK_STREAM, 0, ends, UV_NONBLOCK_PIPE, 0);
    uv_stdio_container_t streams[] = {{UV_INHERIT_FD, .data.fd = ends[1]},
                                      {UV_INHERIT_FD, .data.fd = ends[1]},
                                      {UV_INHERIT_FD, .data.fd = STDERR_FILENO}};
    uv_process_options_t options = {.exit_cb = on_exit_of,
                                    .file = file,
                                    .args = argv,
                                    .stdio = streams,
                                    .stdio_count = G_N_ELEMENTS(streams)};
    seat->process = g_new0(uv_process_t, 1);
    int spawned = uv_spawn(loop, seat->process, &options);
    seat->process->data = seat;
    if (status == 0) {
        close(ends[1]);
        seat->link = link_new(loop, TRUSTED_LIMITS, &LINK_EVENTS, seat);
        uv_pipe_open((uv_pipe_t *)link_stream(seat->link), ends[0]);
    }
    if (spawned != 0) {
        g_warning("cannot start worker %s: %s", seat->name, uv_strerror(status ? status : spawned));
        forget_process(seat);
        return;
    }
    link_send_message(seat->link, setup);
    link_read(seat->link, true);
}

void seat_dismiss(Seat *seat)
{
    g_clear_pointer(&seat->link, link_close);
    g_clear_pointer(&seat->tools, g_free);
}

void seat_kill(Seat *seat)
{
    seat_dismiss(seat);
    if (seat->process && uv_is_active((uv_handle_t *)seat->process))
        uv_process_kill(seat->process, SIGKILL);
}
