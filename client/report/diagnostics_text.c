#include "report/diagnostics_text.h"

#define WIDEST_MARK 200

static Style style_of(const cJSON *diagnostic)
{
    return json_is(diagnostic, "severity", "error")     ? RED
           : json_is(diagnostic, "severity", "warning") ? YELLOW
                                                        : CYAN;
}

static void add_headline(Page *page, const cJSON *diagnostic, const char *indent)
{
    page_add(page, PLAIN, "%s", indent);
    page_add(page, BOLD, "%s", json_text_or_empty(diagnostic, "file"));
    if (json_get(diagnostic, "line"))
        page_add(page, BOLD, ":%d:%d", (int)json_int(diagnostic, "line", 0),
                 (int)json_int(diagnostic, "column", 1));
    page_add(page, BOLD, ": ");
    page_add(page, style_of(diagnostic), "%s: ", json_text_or_empty(diagnostic, "severity"));
    page_line(page, PLAIN, "%s", json_text_or_empty(diagnostic, "message"));
}

/* The columns that these characters of the text take on a terminal. */
static int columns_of(const char *text, gint64 first, gint64 count)
{
    glong length = g_utf8_strlen(text, -1);
    first = CLAMP(first, 0, length);
    g_autofree char *part = g_utf8_substring(text, first, first + CLAMP(count, 0, length - first));
    return terminal_columns(part);
}

static void add_source(Page *page, const cJSON *diagnostic, const char *indent)
{
    const char *source = json_text(diagnostic, "source");
    if (!source || !g_utf8_validate(source, -1, NULL))
        return;
    gint64 caret = json_int(diagnostic, "caret", 0), line = json_int(diagnostic, "line", 0);
    g_autofree char *number = line ? g_strdup_printf("%" G_GINT64_FORMAT, line) : g_strdup("");
    g_autofree char *rest = g_strnfill(
        CLAMP(columns_of(source, caret, json_int(diagnostic, "length", 1)), 1, WIDEST_MARK) - 1,
        '~');
    page_add(page, DIM, "%s%5s | ", indent, number);
    page_line(page, PLAIN, "%s", source);
    page_add(page, DIM, "%s%5s | ", indent, "");
    page_line(page, style_of(diagnostic), "%*s^%s", columns_of(source, 0, caret), "", rest);
}

void diagnostic_text(Page *page, const cJSON *diagnostic, const char *indent, bool headline)
{
    if (headline)
        add_headline(page, diagnostic, indent);
    add_source(page, diagnostic, indent);
    json_each (note, json_get(diagnostic, "notes")) {
        add_headline(page, note, indent);
        add_source(page, note, indent);
    }
}

bool note_is_warning(const cJSON *evidence, const char *note)
{
    json_each (diagnostic, json_get(evidence, "diagnostics"))
        if (note && json_is(diagnostic, "as_note", note))
            return true;
    return false;
}
