#include "daemon/follow.h"

#include "interrupt.h"
#include "report/search_text.h"
#include "spind/fault.h"
#include "terminal.h"

#include <stdio.h>
#include <unistd.h>

#define REDRAW_MS 100
#define QUIET_WAIT_MS 5000
#define BAR_COLUMNS 24

static void draw_bar(const RunView *view, double *fraction)
{
    const cJSON *counts = json_get(view->summary, "counts");
    double pass = json_number(counts, "pass", 0), fail = json_number(counts, "fail", 0);
    double errors = json_number(counts, "error", 0), decided = pass + fail + errors;
    double pending = json_number(view->summary, "pending", 0);
    double tasks = json_number(view->summary, "tasks", 1);
    /* An unopened task stands for an unknown number of tests, so the estimate could shrink. */
    double estimate = pending < tasks ? 1 - pending / tasks : decided / (decided + pending);
    *fraction = MAX(*fraction, estimate);

    /* A search's figures take the place of the bar, which would stand still meanwhile. */
    const cJSON *search = json_first(view->searches);
    g_autoptr(GString) line = g_string_new("[");
    g_autofree char *figures = search ? search_text(search) : NULL;
    for (int column = 0; !search && column < BAR_COLUMNS; column++)
        g_string_append_c(line, column < *fraction * BAR_COLUMNS ? '#' : '.');
    if (search)
        g_string_append(line, figures);
    if (search && search->next)
        g_string_append_printf(line, "; %d more", cJSON_GetArraySize(view->searches) - 1);
    g_string_append_printf(line, "] run %" G_GINT64_FORMAT " %s: ", view->id,
                           json_text(view->summary, "state"));
    if (json_flag(view->summary, "graded"))
        g_string_append_printf(line, "%.0f checks to go", pending);
    else
        g_string_append_printf(line, "%.0f PASS, %.0f FAIL, %.0f ERROR", pass, fail, errors);
    fprintf(stderr, "\r%.*s\033[K", terminal_width(STDERR_FILENO) - 1, line->str);
}

static bool await_end(RunView *view, GError **error)
{
    bool animated = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    bool going = true, drawn = false;
    double fraction = 0;
    view->client->interruptible = true;
    while (going && !run_view_has_ended(view)) {
        going = run_view_await(view, animated ? REDRAW_MS : QUIET_WAIT_MS, error);
        if (going && animated && !run_view_has_ended(view)) {
            draw_bar(view, &fraction);
            drawn = true;
        }
    }
    view->client->interruptible = false;
    if (drawn)
        fputs("\r\033[K", stderr);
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
    interrupt_catch();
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
