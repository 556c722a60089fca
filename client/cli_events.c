#include "cli_events.h"

#include "daemon/run_view.h"
#include "interrupt.h"
#include "report/search_text.h"
#include "terminal.h"

#include <stdio.h>
#include <unistd.h>

#define BAR_COLUMNS 24

static void complain(const char *text)
{
    terminal_complain("%s", text);
}

static void draw_bar(const RunView *view, double fraction)
{
    if (!view) {
        fputs("\r\033[K", stderr);
        return;
    }
    const cJSON *counts = json_get(view->summary, "counts");
    double pass = json_number(counts, "pass", 0), fail = json_number(counts, "fail", 0);
    double errors = json_number(counts, "error", 0);
    double pending = json_number(view->summary, "pending", 0);

    /* A search's figures take the place of the bar, which would stand still meanwhile. */
    const cJSON *search = json_first(view->searches);
    g_autoptr(GString) line = g_string_new("[");
    g_autofree char *figures = search ? search_text(search) : NULL;
    for (int column = 0; !search && column < BAR_COLUMNS; column++)
        g_string_append_c(line, column < fraction * BAR_COLUMNS ? '#' : '.');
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

ClientEvents cli_events(void)
{
    bool animated = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (ClientEvents){complain, animated ? draw_bar : NULL, interrupt_catch, interrupt_came};
}
