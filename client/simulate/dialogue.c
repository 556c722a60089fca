#include "simulate/dialogue.h"

#include "cli.h"
#include "report/text/chart_text.h"
#include "report/text/prompt.h"
#include "report/text/steps_text.h"
#include "simulate/simulation_text.h"

#include <string.h>

#define INDENT "  "
#define RECENT_STEPS 12
#define HELP                                                                                       \
    "NUMBER: take that step   Enter or r [N]: random steps   b [N]: back   v: variables   "        \
    "t: trace   o: output   q: quit"

static void add_position(Page *page, const Simulation *simulation, gint64 first)
{
    const Steps *steps = simulation->steps;
    gint64 shown = steps ? MAX(first, steps->count - RECENT_STEPS) : first;
    if (shown > first)
        page_line(page, DIM, INDENT "... t shows the steps before these ...");
    if (steps)
        steps_text_list(page, steps, INDENT, shown, false);
    if (json_first(simulation_choices(simulation)))
        simulation_text_choices(page, simulation);
    else
        simulation_text_ending(page, simulation);
}

static bool choose(Simulation *simulation, gint64 number, Page *page, GError **error)
{
    const cJSON *choice = cJSON_GetArrayItem(simulation_choices(simulation), (int)number - 1);
    if (!choice) {
        page_line(page, PLAIN, "there is no step %" G_GINT64_FORMAT " to take", number);
        return true;
    }
    gint64 before = simulation->steps->count;
    g_autofree char *route =
        g_strconcat(simulation_route(simulation), " ", json_text_or_empty(choice, "route"), NULL);
    if (!simulation_go(simulation, route, -1, 0, error))
        return false;
    add_position(page, simulation, before);
    return true;
}

static bool wander(Simulation *simulation, gint64 count, Page *page, GError **error)
{
    gint64 before = simulation->steps->count;
    simulation->seed++;
    if (!simulation_go(simulation, simulation_route(simulation), -1, count, error))
        return false;
    add_position(page, simulation, before);
    return true;
}

/* The end of a process is a move but no step, and so is one that fails before it is shown. */
static bool go_back(Simulation *simulation, gint64 count, Page *page, GError **error)
{
    g_autofree char *route = g_strdup(simulation_route(simulation));
    int status = simulation_status(simulation);
    gint64 at = simulation->steps->count - count;
    at += g_str_has_suffix(route, ".0") || status == EXIT_TROUBLE;
    do
        if (!simulation_go(simulation, route, MAX(at, 0), 0, error))
            return false;
    while (at-- > 0 && g_strcmp0(simulation_route(simulation), route) == 0 &&
           simulation_status(simulation) == status);
    page_line(page, YELLOW, "back at step %" G_GINT64_FORMAT,
              simulation->steps ? simulation->steps->count : 0);
    add_position(page, simulation, G_MAXINT64);
    return true;
}

static bool obey(Simulation *simulation, char *line, Page *page, GError **error)
{
    size_t letters = strcspn(line, " \t" G_CSET_DIGITS);
    g_autofree char *word = g_strndup(line, letters);
    const char *digits = g_strchug(line + letters);
    gint64 number = 1;
    if (*digits && !g_ascii_string_to_signed(digits, 10, 1, G_MAXINT32, &number, NULL)) {
        page_line(page, PLAIN, "`%s` is no number from 1 up", digits);
    } else if (!*word && *digits) {
        return choose(simulation, number, page, error);
    } else if (prompt_abbreviates(word, "random")) {
        return wander(simulation, number, page, error);
    } else if (prompt_abbreviates(word, "back")) {
        return go_back(simulation, number, page, error);
    } else if (prompt_abbreviates(word, "variables")) {
        simulation_text_variables(page, simulation);
    } else if (prompt_abbreviates(word, "trace")) {
        steps_text_list(page, simulation->steps, INDENT, 0, true);
        chart_text(page, simulation->steps, INDENT, 0);
    } else if (!prompt_abbreviates(word, "output")) {
        page_line(page, PLAIN, HELP);
    } else if (!simulation_text_output(page, simulation, INDENT)) {
        page_line(page, DIM, INDENT "nothing has been printed");
    }
    return true;
}

bool dialogue_run(Simulation *simulation, GError **error)
{
    g_auto(Page) page = page_for_stdout();
    simulation_text_warnings(&page, simulation);
    page_line(&page, DIM, HELP);
    add_position(&page, simulation, 0);
    for (;;) {
        page_print(&page);
        if (!simulation_route(simulation))
            return !simulation->steps ||
                   fault(error, FAULT_LIMIT, "the run has become too long to go on from");
        g_autofree char *line = prompt_read("simulate> ");
        if (!line || (*line && prompt_abbreviates(line, "quit")))
            return true;
        if (!obey(simulation, line, &page, error))
            return false;
    }
}
