#include "spind/text.h"

#include "spind/fault.h"

#include <fnmatch.h>
#include <string.h>

#define END_OF_DOS_FILE 0x1A

unsigned text_line_at(const char *text, size_t offset)
{
    unsigned line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

bool text_check_utf8(GBytes *content, const char *name, GError **error)
{
    size_t size;
    const char *text = g_bytes_get_data(content, &size), *end;
    if (size == 0 || g_utf8_validate_len(text, size, &end))
        return true;
    if (memchr(text, '\0', MIN(size, 64)))
        return fault_in(error, FAULT_INPUT, name,
                        "the file is UTF-16 (\"Unicode\" in Notepad) or binary; save it as UTF-8");
    return fault_at(error, FAULT_INPUT, name, text_line_at(text, end - text), 0,
                    "byte 0x%02X is not UTF-8 text; save the file as UTF-8", (guchar)*end);
}

gunichar text_plain_character(gunichar c)
{
    if (c < 0x80)
        return c == '\r' ? '\n' : c == END_OF_DOS_FILE ? 0 : c;
    switch (g_unichar_type(c)) {
    case G_UNICODE_FORMAT:
        return 0;
    case G_UNICODE_SPACE_SEPARATOR:
        return ' ';
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
        return '\n';
    default:
        return c;
    }
}

char *text_plain(const char *text)
{
    GString *plain = g_string_sized_new(strlen(text));
    for (const char *at = text; *at;) {
        at += at[0] == '\r' && at[1] == '\n';
        gunichar c;
        if (g_ascii_isprint(*at) || !g_unichar_validate(c = g_utf8_get_char_validated(at, -1))) {
            g_string_append_c(plain, *at++);
            continue;
        }
        if ((c = text_plain_character(c)))
            g_string_append_unichar(plain, c);
        at = g_utf8_next_char(at);
    }
    return g_string_free(plain, false);
}

static bool steers_terminal(gunichar c)
{
    bool changes_direction = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c < 0x20 || (c >= 0x7F && c < 0xA0) || changes_direction;
}

char *text_printable(const char *text, bool multiline)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!steers_terminal(c) || (multiline && (c == '\n' || c == '\t')))
            g_string_append_unichar(out, c);
        else if (!(multiline && c == '\r' && at[1] == '\n'))
            g_string_append_printf(out, c < 0x100 ? "\\x%02x" : "\\u%04x", c);
    }
    return g_string_free(out, false);
}

char *text_excerpt(const char *text, size_t characters)
{
    /* No character takes more than four bytes, so the rest of a long text is never read. */
    g_autofree char *valid = g_utf8_make_valid(text, strnlen(text, 4 * (characters + 1)));
    g_strstrip(g_strdelimit(valid, "\r\n\t", ' '));
    if ((size_t)g_utf8_strlen(valid, -1) <= characters)
        return g_steal_pointer(&valid);
    *g_utf8_offset_to_pointer(valid, characters - 1) = '\0';
    return g_strconcat(valid, "…", NULL);
}

bool text_matches(const char *glob, const char *name)
{
    return strcmp(glob, name) == 0 || fnmatch(glob, name, FNM_NOESCAPE) == 0;
}
