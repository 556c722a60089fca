#include "terminal.h"

#include "spind/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define DEFAULT_WIDTH 100
#define NARROWEST 40

int terminal_width(int fd)
{
    struct winsize size;
    bool known = ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known ? MAX(size.ws_col, NARROWEST) : DEFAULT_WIDTH;
}

Page page_for_stdout(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool colour = isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
                  g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return (Page){g_string_new(NULL), colour, terminal_width(STDOUT_FILENO)};
}

Page page_for_file(void)
{
    return (Page){g_string_new(NULL), false, DEFAULT_WIDTH};
}

void page_clear(Page *page)
{
    g_string_free(page->text, true);
}

static void add_text(Page *page, Style style, const char *text)
{
    static const char *const CODES[] = {[BOLD] = "1",   [DIM] = "2",       [GREEN] = "32",
                                        [RED] = "1;31", [YELLOW] = "1;33", [CYAN] = "36"};
    g_autofree char *printable = text_printable(text, false);
    if (page->colour && style != PLAIN)
        g_string_append_printf(page->text, "\033[%sm%s\033[0m", CODES[style], printable);
    else
        g_string_append(page->text, printable);
}

G_GNUC_PRINTF(3, 0)
static void add_formatted(Page *page, Style style, const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    add_text(page, style, text);
}

void page_add(Page *page, Style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_formatted(page, style, format, args);
    va_end(args);
}

void page_line(Page *page, Style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_formatted(page, style, format, args);
    va_end(args);
    page_end_line(page);
}

static int columns_of(const char *character)
{
    gunichar c = g_utf8_get_char(character);
    return c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
}

int terminal_columns(const char *text)
{
    g_autofree char *printable = text_printable(text, false);
    int columns = 0;
    for (const char *at = printable; *at; at = g_utf8_next_char(at))
        columns += columns_of(at);
    return columns;
}

char *terminal_fit(const char *text, int columns)
{
    g_autofree char *line = text_excerpt(text, G_MAXINT);
    g_autofree char *printable = text_printable(line, false);
    if (terminal_columns(printable) <= columns)
        return g_steal_pointer(&printable);
    char *end = printable;
    for (int used = 1; *end && (used += columns_of(end)) <= columns;)
        end = g_utf8_next_char(end);
    *end = '\0';
    return g_strconcat(printable, "…", NULL);
}

void page_add_cell(Page *page, Style style, const char *text, int columns)
{
    add_text(page, style, text);
    for (int used = terminal_columns(text); used < columns; used++)
        g_string_append_c(page->text, ' ');
}

void page_end_line(Page *page)
{
    GString *text = page->text;
    while (text->len && text->str[text->len - 1] == ' ')
        g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\n');
}

void page_print(Page *page)
{
    fwrite(page->text->str, 1, page->text->len, stdout);
    g_string_truncate(page->text, 0);
}

void terminal_complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = text_printable(text, false);
    fprintf(stderr, "spinctl: %s\n", printable);
}
