#include "promela/text/place.h"

#define BLANKS " \t\n\r\f\v"

/* The last of `count` items, `size` bytes apart, whose leading guint32 is at most `value`; or -1.
 */
static int last_at_most(const void *items, size_t size, unsigned count, guint32 value)
{
    unsigned low = 0;
    while (low < count) {
        unsigned middle = low + (count - low) / 2;
        if (*(const guint32 *)((const char *)items + middle * size) <= value)
            low = middle + 1;
        else
            count = middle;
    }
    return (int)low - 1;
}

PmlPlace pml_place(const PmlSource *source, guint32 offset)
{
    guint number = source->files->len - 1;
    while (((const PmlFile *)source->files->pdata[number])->start > offset)
        number--;
    const PmlFile *file = source->files->pdata[number];
    offset -= file->start;
    int line = last_at_most(file->lines->data, sizeof(guint32), file->lines->len, offset);
    int mark =
        last_at_most(file->renumber->data, sizeof(PmlRenumbering), file->renumber->len, offset);
    int shift = mark < 0 ? 0 : g_array_index(file->renumber, PmlRenumbering, mark).shift;
    return (PmlPlace){file, (unsigned)line + 1 + shift,
                      file->text + g_array_index(file->lines, guint32, line), file->text + offset};
}

unsigned pml_column(PmlPlace place)
{
    g_autofree char *before = g_utf8_make_valid(place.start, place.at - place.start);
    return g_utf8_strlen(before, -1) + 1;
}

unsigned pml_indentation(const PmlSource *source, const PmlToken *token)
{
    const char *start = pml_place(source, token->site).start;
    unsigned count = 0;
    while (count < PML_MAX_NESTING && (start[count] == ' ' || start[count] == '\t'))
        count++;
    return count;
}

char *pml_where(const PmlSource *source, const PmlToken *token)
{
    PmlPlace place = pml_place(source, token->site);
    return place.file->has_lines ? g_strdup_printf("%s:%u", place.file->path, place.line)
                                 : g_strdup(place.file->path);
}

static bool would_fuse(char before, char after)
{
    static const char SIGNS[] = "+-<>=&|!:./*?";
    bool words =
        (g_ascii_isalnum(before) || before == '_') && (g_ascii_isalnum(after) || after == '_');
    return words || (after && strchr(SIGNS, before) && strchr(SIGNS, after));
}

void pml_append_token(GString *text, const PmlToken *token)
{
    bool apart = token[-1].spelt + strlen(token[-1].text) != token->spelt;
    if (text->len &&
        (token->spaced || (apart && would_fuse(text->str[text->len - 1], *token->text))))
        g_string_append_c(text, ' ');
    g_string_append(text, token->text);
}

static bool share_use(const PmlToken *token, const PmlToken *other)
{
    return token->use_length && other->use_length && token->use == other->use;
}

static void append_use(GString *text, const PmlSource *source, const PmlToken *first,
                       const PmlToken *last)
{
    if (text->len && first->spaced)
        g_string_append_c(text, ' ');
    const char *at = pml_place(source, last->use).at;
    for (const char *end = at + last->use_length; at < end; at++)
        if (!strchr(BLANKS, *at))
            g_string_append_c(text, *at);
        else if (!strchr(BLANKS, at[1]))
            g_string_append_c(text, ' ');
}

char *pml_quote(const PmlSource *source, const PmlToken *first, const PmlToken *last)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const PmlToken *token = first, *end; token <= last; token = end + 1) {
        for (end = token; end < last && share_use(end, end + 1);)
            end++;
        if (token->use_length && !share_use(token, token - 1) && !share_use(end, end + 1))
            append_use(text, source, token, end);
        else
            for (const PmlToken *part = token; part <= end; part++)
                pml_append_token(text, part);
    }
    return g_utf8_make_valid(g_strdelimit(text->str, "\n", ' '), -1);
}
