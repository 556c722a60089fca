#include "report/text/stepper.h"

#include "report/text/moments_text.h"
#include "report/text/prompt.h"
#include "report/text/steps_text.h"

#include <stdio.h>
#include <string.h>

#define INDENT "  "
#define CONTEXT_LINES 2
#define HELP "Enter or n: next   b: back   NUMBER: go to   s: start   e: end   q: quit"

typedef struct {
    Steps *steps; /* NULL for a trace */
    Moments moments;
    Files *sources;
    gint64 first, last, at;
    gint64 after_last;
} Stepper;

static void add_source(Page *page, GBytes *source, gint64 current)
{
    size_t size;
    const char *text = g_bytes_get_data(source, &size);
    for (size_t start = 0, line = 1; start < size && (gint64)line <= current + CONTEXT_LINES;
         line++) {
        const char *newline = memchr(text + start, '\n', size - start);
        size_t length = newline ? (size_t)(newline - text) - start : size - start;
        if ((gint64)line >= current - CONTEXT_LINES) {
            bool here = (gint64)line == current;
            g_autofree char *copy = g_strndup(text + start, length);
            int margin = MIN((int)strspn(copy, " \t"), page->width / 4);
            g_autofree char *fitted = terminal_fit(copy, page->width - margin - 10);
            page_line(page, here ? BOLD : DIM, INDENT "%c%5zu  %*s%s", here ? '>' : ' ', line,
                      margin, "", fitted);
        }
        start += length + 1;
    }
}

static void add_state(Page *page, const Steps *steps, gint64 index)
{
    g_autoptr(GPtrArray) state = steps_state(steps, index);
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    json_each (change, json_get(steps_at(steps, index), "changes"))
        g_hash_table_add(changed, change);
    for (guint i = 0; i < state->len; i++) {
        const cJSON *variable = state->pdata[i];
        bool is_new = g_hash_table_contains(changed, variable);
        g_autofree char *value = terminal_fit(variable->valuestring, G_MAXINT);
        page_line(page, is_new ? CYAN : PLAIN, INDENT "%c %s = %s", is_new ? '*' : ' ',
                  variable->string, value);
    }
}

static void add_step(Page *page, const Stepper *stepper)
{
    const Steps *steps = stepper->steps;
    const cJSON *step = steps_at(steps, stepper->at);
    steps_text_marks(page, steps, "", stepper->at);
    page_add(page, BOLD, "step %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT "  ",
             steps_number(steps, stepper->at), steps_number(steps, stepper->last));
    g_autofree char *place = steps_place(step);
    g_autofree char *text = terminal_fit(json_text_or_empty(step, "text"), G_MAXINT);
    const char *process = steps_process(steps, step);
    page_add(page, DIM, "%s%s%s%s", process, *process ? "  " : "", place, *place ? "  " : "");
    page_line(page, PLAIN, "%s", step ? text : "initial state");
    GBytes *source = files_get(stepper->sources, json_text_or_empty(step, "file"));
    if (source && json_int(step, "line", 0) > 0)
        add_source(page, source, json_int(step, "line", 0));
    steps_text_effects(page, steps, step, INDENT);
    json_each (part, json_get(step, "parts")) {
        g_autofree char *value =
            terminal_fit(cJSON_IsString(part) ? part->valuestring : "", G_MAXINT);
        if (part->string)
            page_line(page, DIM, INDENT "sets %s = %s", part->string, value);
    }
    add_state(page, steps, stepper->at);
    if (stepper->at == stepper->last)
        steps_text_ending(page, steps, "");
}

static void show(const Stepper *stepper)
{
    g_auto(Page) page = page_for_stdout();
    page_end_line(&page);
    if (stepper->steps) {
        add_step(&page, stepper);
    } else {
        page_line(&page, BOLD, "t=%" G_GINT64_FORMAT, stepper->at);
        moments_text_round(&page, &stepper->moments, INDENT, stepper->at);
    }
    page_print(&page);
}

/* False if the command is not understood. */
static bool move(Stepper *stepper, const char *command)
{
    gint64 number;
    if (g_ascii_string_to_signed(command + strspn(command, "gGoOtT ="), 10, 0, G_MAXINT64, &number,
                                 NULL))
        stepper->at = stepper->steps ? steps_find(stepper->steps, number) : number;
    else if (prompt_abbreviates(command, "next"))
        stepper->at = stepper->at < stepper->last ? stepper->at + 1 : stepper->after_last;
    else if (prompt_abbreviates(command, "back") || prompt_abbreviates(command, "previous"))
        stepper->at--;
    else if (prompt_abbreviates(command, "start"))
        stepper->at = stepper->first;
    else if (prompt_abbreviates(command, "end"))
        stepper->at = stepper->last;
    else
        return false;
    stepper->at = CLAMP(stepper->at, stepper->first, stepper->last);
    return true;
}

/* False at the end of the input, or when told to quit. */
static bool obey(Stepper *stepper)
{
    for (;;) {
        g_autofree char *line = prompt_read("replay> ");
        if (!line)
            return false;
        if (move(stepper, line))
            return true;
        if (prompt_abbreviates(line, "quit"))
            return false;
        puts(HELP);
    }
}

bool stepper_can_show(const cJSON *evidence)
{
    Moments moments;
    return cJSON_IsObject(json_get(evidence, "counterexample")) || moments_read(&moments, evidence);
}

void stepper_run(const cJSON *evidence, Files *sources)
{
    g_autoptr(Steps) steps = steps_read(evidence);
    Stepper stepper = {steps, .sources = sources};
    if (steps) {
        stepper.first = -1;
        stepper.last = steps->count - 1;
        stepper.after_last = steps->cycle >= 0 ? steps->cycle : stepper.last;
    } else if (moments_read(&stepper.moments, evidence)) {
        const Moments *moments = &stepper.moments;
        stepper.first = moments->first;
        stepper.last = moments->end - 1;
        bool has_loop = moments->end == moments->length && moments->loop >= moments->first;
        stepper.after_last = has_loop ? moments->loop : stepper.last;
    } else {
        return;
    }
    stepper.at = stepper.first;
    puts(HELP);
    do
        show(&stepper);
    while (obey(&stepper));
}
