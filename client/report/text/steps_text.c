#include "report/text/steps_text.h"

#include <stdio.h>
#include <string.h>

#define WIDEST_COLUMN 32
#define NARROWEST_TEXT 20
#define BRIEF_LINES 8 /* of one value */

typedef struct {
    Page *page;
    const Steps *steps;
    const char *indent;
    bool whole;
    int digits, process_width, place_width;
    char *hanging; /* the indent of the lines below a step */
} List;

static int widened(int width, const char *text)
{
    return *text ? MAX(width, MIN(terminal_columns(text), WIDEST_COLUMN) + 2) : width;
}

static void measure(List *list, gint64 first)
{
    const Steps *steps = list->steps;
    list->digits = snprintf(NULL, 0, "%" G_GINT64_FORMAT, steps_number(steps, steps->count - 1));
    for (gint64 i = first; i < steps->count; i++) {
        g_autofree char *place = steps_place(steps_at(steps, i));
        list->process_width =
            widened(list->process_width, steps_process(steps, steps_at(steps, i)));
        list->place_width = widened(list->place_width, place);
    }
    int columns = list->digits + 2 + list->process_width + list->place_width;
    bool roomy = (int)strlen(list->indent) + columns < list->page->width * 2 / 3;
    bool has_lanes = list->process_width > 0;
    list->hanging = g_strdup_printf("%s%*s", list->indent,
                                    2 + (roomy && has_lanes ? columns : list->digits + 2), "");
}

static void add_text(const List *list, Style style, const char *text, int used)
{
    int room = list->whole ? G_MAXINT : MAX(list->page->width - used, NARROWEST_TEXT);
    g_autofree char *fitted = terminal_fit(text, room);
    page_line(list->page, style, "%s", fitted);
}

/* A long value goes on in the next lines, since its end may be what changed. */
static void add_assignments(const List *list, GString *line)
{
    size_t room = MAX(list->page->width - (int)strlen(list->hanging), NARROWEST_TEXT);
    const char *rest = line->str;
    for (int lines = 1; *rest; lines++) {
        const char *space = !list->whole && lines < BRIEF_LINES && strnlen(rest, room + 1) > room
                                ? memrchr(rest, ' ', room + 1)
                                : NULL;
        g_autofree char *piece = g_strndup(rest, space ? (size_t)(space - rest) : strlen(rest));
        page_add(list->page, PLAIN, "%s", list->hanging);
        add_text(list, CYAN, piece, strlen(list->hanging));
        rest += strlen(piece) + (space != NULL);
    }
    g_string_truncate(line, 0);
}

/* As many on a line as fit. */
static void add_changes(const List *list, const cJSON *changes)
{
    g_autoptr(GString) line = g_string_new(NULL);
    json_each (change, changes) {
        if (!change->string || !cJSON_IsString(change))
            continue;
        g_autofree char *text = g_strconcat(change->string, " = ", change->valuestring, NULL);
        if (strlen(list->hanging) + line->len + strlen(text) + 2 > (size_t)list->page->width)
            add_assignments(list, line);
        g_string_append_printf(line, "%s%s", line->len ? ", " : "", text);
    }
    add_assignments(list, line);
}

void steps_text_effects(Page *page, const Steps *steps, const cJSON *step, const char *indent)
{
    json_each (message, json_get(step, "messages")) {
        g_autofree char *text = steps_message(message);
        gint64 from = json_int(message, "from", -1);
        page_add(page, DIM, "%s%s %s", indent, json_flag(message, "sent") ? "sends" : "receives",
                 text);
        if (steps_at(steps, from))
            page_add(page, DIM, " from step %" G_GINT64_FORMAT, steps_number(steps, from));
        page_end_line(page);
    }
    if (json_text(step, "output")) {
        g_autofree char *output = terminal_fit(json_text(step, "output"), G_MAXINT);
        page_line(page, DIM, "%sprints %s", indent, output);
    }
}

void steps_text_marks(Page *page, const Steps *steps, const char *indent, gint64 index)
{
    if (steps->omitted && index == steps->omitted_at)
        page_line(page, YELLOW, "%s... %" G_GINT64_FORMAT " steps were too many to keep ...",
                  indent, steps->omitted);
    if (index >= 0 && index == steps->cycle)
        page_line(page, YELLOW, "%s-- the cycle starts here --", indent);
}

static void add_column(Page *page, Style style, const char *text, int width)
{
    if (width == 0)
        return;
    page_add_cell(page, style, text, width - 2);
    page_add(page, PLAIN, "  ");
}

static void add_step(const List *list, gint64 index)
{
    const cJSON *step = steps_at(list->steps, index);
    g_autofree char *place = steps_place(step);
    steps_text_marks(list->page, list->steps, list->indent, index);
    page_add(list->page, DIM, "%s%*" G_GINT64_FORMAT "  ", list->indent, list->digits,
             steps_number(list->steps, index));
    add_column(list->page, BOLD, steps_process(list->steps, step), list->process_width);
    add_column(list->page, DIM, place, list->place_width);
    add_text(list, PLAIN, json_text_or_empty(step, "text"),
             (int)strlen(list->indent) + list->digits + 2 + list->process_width +
                 list->place_width);
    steps_text_effects(list->page, list->steps, step, list->hanging);
    add_changes(list, json_get(step, json_get(step, "parts") ? "parts" : "changes"));
}

void steps_text_ending(Page *page, const Steps *steps, const char *indent)
{
    if (json_flag(steps->json, "stutter"))
        page_line(page, YELLOW, "%s-- the last state repeats for ever --", indent);
    else if (steps->cycle >= 0)
        page_line(page, YELLOW, "%s-- back to step %" G_GINT64_FORMAT ", for ever --", indent,
                  steps_number(steps, steps->cycle));
    json_each (line, json_get(steps->json, "ending"))
        if (cJSON_IsString(line))
            page_line(page, PLAIN, "%s%s", indent, line->valuestring);
}

void steps_text_list(Page *page, const Steps *steps, const char *indent, gint64 first, bool whole)
{
    List list = {page, steps, indent, .whole = whole};
    measure(&list, first);
    const cJSON *initial = json_get(steps->json, "initial");
    if (first <= 0 && json_first(initial) && (whole || steps->count == 0)) {
        page_line(page, DIM, "%s%*d  initial state", indent, list.digits, 0);
        add_changes(&list, initial);
    }
    for (gint64 i = first; i < steps->count; i++)
        add_step(&list, i);
    g_free(list.hanging);
}

void steps_text(Page *page, const Steps *steps, const char *indent, gint64 first, bool whole)
{
    if (first > 0)
        page_line(page, DIM, "%s... %" G_GINT64_FORMAT " earlier steps ...", indent,
                  steps_number(steps, first - 1));
    steps_text_list(page, steps, indent, first, whole);
    steps_text_ending(page, steps, indent);
}
