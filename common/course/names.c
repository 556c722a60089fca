#include "spind/course/names.h"

#include "spind/formats.h"

#include <string.h>

#define UUID_LENGTH 36

const char *names_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Canvas turns the signs that Windows forbids in a name into underscores. */
static bool separates_words(gunichar c)
{
    if (c < 0x80)
        return strchr(" \t-_\\:*?\"<>|", c);
    return g_unichar_isspace(c) || g_unichar_type(c) == G_UNICODE_DASH_PUNCTUATION;
}

static char *fold_letters(const char *name)
{
    if (g_str_is_ascii(name))
        return g_ascii_strdown(name, -1);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *lower = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_NFKC);
}

char *names_fold(const char *name)
{
    g_autofree char *letters = fold_letters(name);
    GString *folded = g_string_sized_new(strlen(letters));
    bool in_word = false, gap = false;
    for (const char *at = letters; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (separates_words(c)) {
            gap = in_word;
            continue;
        }
        in_word = c != '.' && c != '/';
        if (gap && in_word)
            g_string_append_c(folded, '_');
        gap = false;
        g_string_append_unichar(folded, c);
    }
    if (format_is(folded->str, LANGUAGE_PROMELA))
        g_string_append(g_string_truncate(folded, strrchr(folded->str, '.') - folded->str), ".pml");
    return g_string_free(folded, false);
}

/* Where the mark before `dot` starts, or NULL. */
static char *copy_mark(char *name, char *dot)
{
    size_t stem = dot - name, extension = strlen(dot);
    if (stem > extension && g_ascii_strncasecmp(dot - extension, dot, extension) == 0)
        return dot - extension;
    if (stem > UUID_LENGTH + 1 && dot[-UUID_LENGTH - 1] == '-') {
        g_autofree char *uuid = g_strndup(dot - UUID_LENGTH, UUID_LENGTH);
        if (g_uuid_string_is_valid(uuid))
            return dot - UUID_LENGTH - 1;
    }
    bool bracketed = stem > 0 && dot[-1] == ')';
    char *end = dot - bracketed, *digits = end;
    while (digits > name && g_ascii_isdigit(digits[-1]))
        digits--;
    if (digits == end || digits - name < 2 || digits[-1] != (bracketed ? '(' : '-'))
        return NULL;
    if (!bracketed)
        return end - digits <= 2 ? digits - 1 : NULL;
    return digits[-2] == ' ' ? digits - 2 : digits - 1;
}

bool names_strip_copy_mark(char *name)
{
    /* Nobody saved a file under such a name, and its marks would be slow to take off. */
    if (strlen(name) > 2 * NAME_MAX)
        return false;
    char *dot = strrchr(name, '.');
    char *mark = dot ? copy_mark(name, dot) : NULL;
    if (mark)
        memmove(mark, dot, strlen(dot) + 1);
    return mark;
}

bool names_is_litter(const char *path)
{
    static const char *const LITTER[] = {"__MACOSX", "Thumbs.db", "desktop.ini"};
    for (const char *part = path; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (part[0] == '.' && strspn(part, ".") < length)
            return true;
        for (size_t i = 0; i < G_N_ELEMENTS(LITTER); i++)
            if (length == strlen(LITTER[i]) && g_ascii_strncasecmp(part, LITTER[i], length) == 0)
                return true;
        part += length;
    }
    return false;
}

size_t names_archive_extension(const char *path)
{
    static const char *const EXTENSIONS[] = {".zip", ".tar",     ".tgz",    ".tar.gz",  ".gz",
                                             ".7z",  ".tar.bz2", ".tar.xz", ".tar.zst", ".rar"};
    size_t length = strlen(path);
    for (size_t i = 0; i < G_N_ELEMENTS(EXTENSIONS); i++) {
        size_t size = strlen(EXTENSIONS[i]);
        if (length <= size || g_ascii_strcasecmp(path + length - size, EXTENSIONS[i]) != 0)
            continue;
        /* Canvas used to rename a.tar.gz to a.tar-1.gz; any other .gz is a single file. */
        if (strcmp(EXTENSIONS[i], ".gz") != 0 || strcasestr(names_last_part(path), ".tar"))
            return size;
    }
    return 0;
}

GHashTable *names_index_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

void names_index_add(GHashTable *index, char *taken_name, void *value)
{
    GPtrArray *values = g_hash_table_lookup(index, taken_name);
    if (values)
        g_free(taken_name);
    else
        g_hash_table_insert(index, taken_name, values = g_ptr_array_new());
    if (values->len == 0 || values->pdata[values->len - 1] != value)
        g_ptr_array_add(values, value);
}
