/* A worker enforces its stages' limits itself; this is for when the worker is what went wrong.
 * Time is counted in ticks, so a daemon that was itself suspended blames nobody. A killed worker
 * counts as a fault of ours, and its job is tried again. */
#include "dispatch/state.h"

#define TICK_MS 1000
#define MOST_SILENT_SECONDS 10
#define CANCEL_GRACE_SECONDS 5
/* A job may repeat its stages and share its core, so only a gross excess means that it hangs. */
#define PATIENCE_FACTOR 20
#define LEAST_PATIENCE_SECONDS 600

static gint64 patience_for(const Config *config, const cJSON *options)
{
    /* The store passes options on as text. */
    g_autofree char *text = json_print(options);
    g_autoptr(cJSON) parsed = cJSON_Parse(text);
    double asked = MIN(json_number(parsed, "timeout", 0), config->max_seconds), seconds = 0;
    for (StageKind kind = 0; kind < STAGE_KINDS; kind++)
        seconds += asked > 0 ? asked : config->stages[kind].seconds;
    return MAX(PATIENCE_FACTOR * seconds, LEAST_PATIENCE_SECONDS);
}

void watchdog_watch(Attempt *attempt, const cJSON *options)
{
    Dispatcher *dispatcher = attempt->dispatcher;
    attempt->seconds_left = patience_for(dispatcher->config, options);
    if (!timer_is_running(dispatcher->watchdog))
        timer_start(dispatcher->watchdog, TICK_MS);
}

void watchdog_expect_cancel(Attempt *attempt)
{
    attempt->seconds_left = MIN(attempt->seconds_left, CANCEL_GRACE_SECONDS);
}

static void examine(Seat *seat, Attempt *attempt)
{
    bool frozen = ++seat->silent_seconds > MOST_SILENT_SECONDS;
    attempt->seconds_left -=
        attempt->ticket.cores > 0 || attempt->seconds_left <= CANCEL_GRACE_SECONDS;
    if (frozen || attempt->seconds_left < 0) {
        g_warning("worker %s %s a job of run %" G_GINT64_FORMAT "; killing it", seat->name,
                  frozen ? "froze on" : "does not end", attempt->pending.run);
        seat_kill(seat);
        return;
    }
    g_autoptr(Message) ping = message_new("ping");
    json_set_number(ping->head, "id", attempt->id);
    link_send_message(seat->link, ping);
}

void watchdog_tick(void *data)
{
    Dispatcher *dispatcher = data;
    GPtrArray *seats = pool_seats(dispatcher->pool);
    for (guint i = 0; i < seats->len; i++) {
        Seat *seat = seats->pdata[i];
        Attempt *attempt = attempt_in_progress(seat);
        if (attempt && seat->link) {
            examine(seat, attempt);
            timer_start(dispatcher->watchdog, TICK_MS);
        }
    }
    /* A job may have waited long enough for an allocation of its own. */
    dispatcher_fill_seats(dispatcher);
}
