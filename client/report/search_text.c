#include "report/search_text.h"

static void append_count(GString *text, double count)
{
    if (count >= 1e6)
        g_string_append_printf(text, "%.1fM", count / 1e6);
    else if (count >= 1e4)
        g_string_append_printf(text, "%.0fk", count / 1e3);
    else
        g_string_append_printf(text, "%.0f", count);
}

char *search_text(const cJSON *search)
{
    GString *text = g_string_new(json_flag(search, "hunting") ? "out of memory, hunting: " : "");
    append_count(text, json_number(search, "states", 0));
    g_string_append(text, " states, ");
    if (json_int(search, "cores", 0) > 0) {
        append_count(text, json_number(search, "rate", 0));
        g_string_append(text, "/s");
    } else {
        g_string_append(text, "paused");
    }
    g_string_append(text, ", depth ");
    append_count(text, json_number(search, "depth", 0));
    if (json_int(search, "memory_mb", 0) > 0)
        g_string_append_printf(text, ", %.0f MB", json_number(search, "memory_mb", 0));
    return g_string_free(text, false);
}
