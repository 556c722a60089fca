#include "daemon/follow.h"

#include "spind/fault.h"

#define PROGRESS_MS 100
#define QUIET_WAIT_MS 5000

static double estimate_fraction(const cJSON *summary)
{
    const cJSON *counts = json_get(summary, "counts");
    double decided = json_number(counts, "pass", 0) + json_number(counts, "fail", 0) +
                     json_number(counts, "error", 0);
    double pending = json_number(summary, "pending", 0), tasks = json_number(summary, "tasks", 1);
    return pending < tasks ? 1 - pending / tasks : decided / (decided + pending);
}

static bool await_end(RunView *view, GError **error)
{
    const ClientEvents *events = &view->client->events;
    bool going = true, told = false;
    double fraction = 0;
    view->client->interruptible = true;
    while (going && !run_view_has_ended(view)) {
        going = run_view_await(view, events->progress ? PROGRESS_MS : QUIET_WAIT_MS, error);
        if (going && events->progress && !run_view_has_ended(view)) {
            /* An unopened task stands for an unknown number of tests, so the estimate may shrink.
             */
            fraction = MAX(fraction, estimate_fraction(view->summary));
            events->progress(view, fraction);
            told = true;
        }
    }
    view->client->interruptible = false;
    if (told)
        events->progress(NULL, fraction);
    return going;
}

bool follow_run(RunView *view, FollowMode mode, GError **error)
{
    if (await_end(view, error))
        return true;
    if (!g_error_matches(*error, FAULT, FAULT_CANCELLED))
        return false;
    g_clear_error(error);
    if (mode == FOLLOW_ONLY)
        return fault(error, FAULT_CANCELLED, "stopped following; run %" G_GINT64_FORMAT " goes on",
                     view->id);
    g_autoptr(Message) request = run_view_request(view, "cancel");
    g_autoptr(Message) reply = client_call(view->client, request, error);
    return reply && run_view_await(view, 0, error);
}

RunView *follow_submission(Submission *submission, Client *client, GError **error)
{
    if (client->events.allow_cancelling)
        client->events.allow_cancelling();
    g_autoptr(Message) reply = submission_send(submission, client, error);
    g_autoptr(RunView) view =
        reply ? run_view_open(client, json_get(reply->head, "run"), error) : NULL;
    if (!view || !follow_run(view, FOLLOW_OR_CANCEL, error))
        return NULL;
    if (!json_is(view->summary, "state", "cancelled"))
        return g_steal_pointer(&view);
    fault(error, FAULT_CANCELLED, "run %" G_GINT64_FORMAT " was cancelled", view->id);
    return NULL;
}
