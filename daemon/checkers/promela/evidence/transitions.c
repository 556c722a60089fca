#include "checkers/promela/evidence/transitions.h"

#include <string.h>

#define MOST_TRANSITIONS (1 << 24)

/* pan.c has `short src_lnTYPE [] = { 0, 3, ... };`, with the line of each state. */
static GArray *state_lines(const char *program, guint64 type)
{
    GArray *lines = g_array_new(false, true, sizeof(guint64));
    g_autofree char *head = g_strdup_printf("short src_ln%" G_GUINT64_FORMAT " [] = {", type);
    char *at = strstr(program, head);
    for (at = at ? at + strlen(head) - 1 : NULL; at && (*at == '{' || *at == ',');) {
        guint64 line = g_ascii_strtoull(at + 1, &at, 10);
        g_array_append_val(lines, line);
    }
    return lines;
}

/* pan.t has `trans[TYPE][STATE] = settr(TRANSITION,`, one type after another. */
GArray *transition_lines(Job *job)
{
    GArray *lines = g_array_new(false, true, sizeof(guint64));
    g_autoptr(GBytes) table = job_read(job, "pan.t", NULL), program = job_read(job, "pan.c", NULL);
    if (!table || !program)
        return lines;
    g_autoptr(GRegex) regex = g_regex_new(
        "^(?:/\\*->\\*/)?\t(?:T = )?trans\\[ ?(\\d+)\\]\\[(\\d+)\\]\\s*= settr\\((\\d+),",
        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GArray) states = NULL;
    guint64 known_type = 0;
    for (g_regex_match(regex, g_bytes_get_data(table, NULL), 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) numbers = g_match_info_fetch_all(match);
        guint64 type = g_ascii_strtoull(numbers[1], NULL, 10),
                transition = g_ascii_strtoull(numbers[3], NULL, 10);
        if (!states || type != known_type) {
            g_clear_pointer(&states, g_array_unref);
            states = state_lines(g_bytes_get_data(program, NULL), known_type = type);
        }
        if (transition >= MOST_TRANSITIONS)
            continue;
        g_array_set_size(lines, MAX(lines->len, transition + 1));
        g_array_index(lines, guint64, transition) =
            transition_line(states, g_ascii_strtoll(numbers[2], NULL, 10));
    }
    return lines;
}

guint64 transition_line(const GArray *lines, gint64 transition)
{
    return transition >= 0 && transition < lines->len ? g_array_index(lines, guint64, transition)
                                                      : 0;
}
