#include "simulate/simulation_text.h"

#include "cli.h"
#include "report/diagnostics_text.h"

#include <string.h>

#define INDENT "  "
#define TAB_WIDTH 8

bool simulation_text_output(Page *page, const Simulation *simulation, const char *indent)
{
    g_autoptr(GString) output = g_string_new(NULL);
    for (gint64 i = 0; simulation->steps && i < simulation->steps->count; i++)
        g_string_append(output, json_text_or_empty(steps_at(simulation->steps, i), "output"));
    char *rest = output->str;
    while (rest && *rest) {
        char *line = strsep(&rest, "\n");
        page_add(page, PLAIN, "%s", indent);
        for (const char *cell; (cell = strsep(&line, "\t"));)
            page_add_cell(page, PLAIN, cell,
                          line ? (terminal_columns(cell) / TAB_WIDTH + 1) * TAB_WIDTH : 0);
        page_end_line(page);
    }
    return output->len > 0;
}

void simulation_text_warnings(Page *page, const Simulation *simulation)
{
    json_each (note, json_get(simulation->run, "notes"))
        if (note_is_warning(simulation->run, note->valuestring))
            page_line(page, YELLOW, "%s", note->valuestring);
}

void simulation_text_ending(Page *page, const Simulation *simulation)
{
    int status = simulation_status(simulation);
    bool diagnosed = false;
    json_each (diagnostic, json_get(simulation->run, "diagnostics"))
        if (json_is(diagnostic, "severity", "error")) {
            diagnostic_text(page, diagnostic, "", true);
            diagnosed = true;
        }
    if (!diagnosed)
        page_line(page, status == EXIT_ALL_PASS ? BOLD : RED, "%s%s",
                  status == EXIT_TROUBLE ? "error: " : "",
                  json_text_or_empty(simulation->verdict, "detail"));
    json_each (note, json_get(simulation->run, "notes"))
        if (cJSON_IsString(note) && !note_is_warning(simulation->run, note->valuestring))
            page_line(page, PLAIN, INDENT "%s", note->valuestring);
}

static void add_statement(Page *page, Style style, const cJSON *statement)
{
    g_autofree char *place = steps_place(statement);
    g_autofree char *text = terminal_fit(json_text_or_empty(statement, "text"), G_MAXINT);
    page_add(page, style == DIM ? DIM : BOLD, "%s  ", json_text_or_empty(statement, "process"));
    page_add(page, DIM, "%s  ", place);
    page_add(page, style, "%s", text);
}

void simulation_text_choices(Page *page, const Simulation *simulation)
{
    int number = 0;
    page_line(page, BOLD, "next:");
    json_each (choice, simulation_choices(simulation)) {
        page_add(page, GREEN, INDENT "%2d) ", ++number);
        add_statement(page, PLAIN, choice);
        if (json_get(choice, "with")) {
            page_add(page, DIM, "  with  ");
            add_statement(page, PLAIN, json_get(choice, "with"));
        }
        page_end_line(page);
    }
    json_each (blocked, json_get(simulation->reply->head, "blocked")) {
        page_add(page, DIM, INDENT " -  ");
        add_statement(page, DIM, blocked);
        page_line(page, DIM, "  %s", json_text_or_empty(blocked, "why"));
    }
}

void simulation_text_variables(Page *page, const Simulation *simulation)
{
    g_autoptr(GPtrArray) state = steps_state(simulation->steps, simulation->steps->count - 1);
    for (guint i = 0; i < state->len; i++) {
        const cJSON *variable = state->pdata[i];
        page_line(page, CYAN, INDENT "%s = %s", variable->string, variable->valuestring);
    }
    if (!state->len)
        page_line(page, DIM, INDENT "there are no variables");
}
