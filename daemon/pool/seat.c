#include "pool/seat.h"

#include "spind/fault.h"
#include "worker/tools.h"

#include <signal.h>
#include <unistd.h>

#define NUDGE_MS 1

/* Cached verdicts are served only to the same program under the same settings. */
void seat_accept(Seat *seat, const Config *config, bool foreign)
{
    g_autoptr(cJSON) tools = cJSON_Duplicate(json_get(seat->hello, "tools"), true);
    g_autofree char *own = tools_stamp(OWN_PROGRAM);
    g_autofree char *stamp = g_strdup_printf("%s, sandbox %d, embedded_c %d",
                                             foreign ? json_text(seat->hello, "program") : own,
                                             config->sandbox, config->embedded_c);
    json_set_text(json_get(tools, "spind"), "stamp", stamp);
    g_free(seat->tools);
    seat->tools = json_print(tools);
}

static void greet(Seat *seat, Message *hello)
{
    cJSON_Delete(seat->hello);
    g_free(seat->host);
    seat->hello = g_steal_pointer(&hello->head);
    seat->host = g_strdup(json_text_or_empty(seat->hello, "host"));
    seat->events->announced(seat->owner, seat);
}

static void on_failed(void *owner, const GError *error)
{
    Seat *seat = owner;
    if (!g_error_matches(error, FAULT, FAULT_UNAVAILABLE)) {
        g_warning("worker %s: %s", seat->name, error->message);
        seat->garbled = g_strdup(error->message);
    }
    if (seat->remote && !seat->garbled)
        seat_dismiss(seat); /* srun has ended, and its keeper follows */
    else
        seat_kill(seat);
}

/* Slurm's TCP stream sends nothing small while earlier bytes are unacknowledged, and the kernel
 * delays an acknowledgement by 40 ms unless it can ride on data. So whoever has received something
 * and waits for more sends a message that means nothing. */
static void on_quiet(void *data)
{
    Seat *seat = data;
    size_t filled = link_filled(seat->link);
    if (filled != seat->filled) /* a huge reply keeps the answer to a ping waiting */
        seat->silent_seconds = 0;
    seat->filled = filled;
    if (filled > 0)
        timer_start(seat->nudge, NUDGE_MS);
    bool waits = filled > 0 || seat->jobs.length > 0;
    if (waits && uv_stream_get_write_queue_size(link_stream(seat->link)) == 0) {
        g_autoptr(Message) nudge = message_new("nudge");
        link_send_message(seat->link, nudge);
    }
}

static void expect_more(Seat *seat)
{
    if (seat->nudge)
        timer_start(seat->nudge, NUDGE_MS);
}

static bool on_frame_begun(void *owner, G_GNUC_UNUSED size_t size, G_GNUC_UNUSED GError **error)
{
    expect_more(owner);
    return true;
}

static void on_received(void *owner, GBytes *frame)
{
    Seat *seat = owner;
    g_autoptr(GError) error = NULL;
    g_autoptr(Message) message = message_decode(frame, &error);
    seat->silent_seconds = 0;
    expect_more(seat);
    if (!message)
        on_failed(seat, error);
    else if (json_is(message->head, "type", "hello"))
        greet(seat, message);
    else if (json_is(message->head, "type", "ping"))
        seat->events->reported(seat->owner, seat, message->head);
    else if (!json_is(message->head, "type", "nudge"))
        seat->events->replied(seat->owner, seat, g_steal_pointer(&message));
}

static const LinkEvents LINK_EVENTS = {
    .admit = on_frame_begun, .received = on_received, .failed = on_failed};

static void on_closed(uv_handle_t *handle)
{
    Seat *seat = handle->data;
    g_free(handle);
    seat->process = NULL;
    seat->events->lost(seat->owner, seat);
}

static bool has_process(const Seat *seat)
{
    return seat->process && !uv_is_closing((uv_handle_t *)seat->process);
}

void seat_abandon(Seat *seat)
{
    seat_dismiss(seat);
    if (has_process(seat))
        uv_close((uv_handle_t *)seat->process, on_closed);
}

static void on_exit_of(uv_process_t *process, int64_t status, int signal)
{
    Seat *seat = process->data;
    if ((status || signal) && !seat->remote)
        g_warning("worker %s ended with %s %d", seat->name, signal ? "signal" : "status",
                  signal ? signal : (int)status);
    seat_abandon(seat);
}

bool seat_is_manned(const Seat *seat)
{
    return seat->process || !seat->remote;
}

void seat_start(Seat *seat, uv_loop_t *loop, char **argv, int log, const Message *setup)
{
    g_clear_pointer(&seat->garbled, g_free);
    g_clear_pointer(&seat->host, g_free);
    seat->charge = "the worker died or hung each time that it ran this job";
    seat->killed = false;
    seat->silent_seconds = 0;
    int ends[2] = {-1, -1};
    int status = uv_socketpair(SOCK_STREAM, 0, ends, UV_NONBLOCK_PIPE, 0);
    uv_stdio_container_t streams[] = {{UV_INHERIT_FD, .data.fd = ends[1]},
                                      {UV_INHERIT_FD, .data.fd = ends[1]},
                                      {UV_INHERIT_FD, .data.fd = log}};
    uv_process_options_t options = {.exit_cb = on_exit_of,
                                    .file = OWN_PROGRAM,
                                    /* Ctrl-C is for the daemon; srun would take it as its own. */
                                    .flags = seat->remote ? UV_PROCESS_DETACHED : 0,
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
        seat_abandon(seat);
        return;
    }
    seat->nudge = seat->remote ? timer_new(loop, on_quiet, seat) : NULL;
    link_send_message(seat->link, setup);
    link_read(seat->link, true);
}

void seat_dismiss(Seat *seat)
{
    g_clear_pointer(&seat->link, link_close);
    g_clear_pointer(&seat->nudge, timer_close);
    g_clear_pointer(&seat->tools, g_free);
}

void seat_kill(Seat *seat)
{
    seat_dismiss(seat);
    seat->killed = true;
    if (has_process(seat))
        uv_process_kill(seat->process, seat->remote ? SIGTERM : SIGKILL);
}

void seat_clear(Seat *seat)
{
    cJSON_Delete(seat->hello);
    g_free(seat->garbled);
    g_free(seat->host);
    g_free(seat->name);
}
