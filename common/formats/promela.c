#include "spind/formats.h"
#include "spind/text.h"

#include <string.h>

#define BLANKS " \t"

/* As for the preprocessor, a string that is not closed ends with its line. */
static const char *pass_string(const char *at)
{
    for (at++; *at && *at != '\n' && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

static const char *pass_comment(const char *at)
{
    if (at[1] == '/')
        return at + strcspn(at, "\n");
    for (at += 2; *at; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    return at;
}

/* If one of `signs`, which end with NULL, stands at `at`: its length. Otherwise 0. */
static size_t sign_length(const char *at, const char *const *signs)
{
    for (; *signs; signs++)
        if (strncmp(at, *signs, strlen(*signs)) == 0)
            return strlen(*signs);
    return 0;
}

/* Each of these two appends what stands at `at` and returns the text after it, or returns NULL. */
static const char *mend_string(const char *at, GString *text)
{
    static const char *const QUOTES[] = {"“", "”", "„", "\"", NULL};
    if (!sign_length(at, QUOTES))
        return NULL;
    const char *start = at + sign_length(at, QUOTES), *end = start;
    while (*end && *end != '\n' && !sign_length(end, QUOTES))
        end += 1 + (end[0] == '\\' && end[1]);
    g_string_append_printf(text, "\"%.*s%s", (int)(end - start), start,
                           sign_length(end, QUOTES) ? "\"" : "");
    return end + sign_length(end, QUOTES);
}

static const char *mend_sign(const char *at, GString *text)
{
    static const char *const DASHES[] = {"–", "—", NULL};
    static const char *const SIGNS[][2] =
        {
            {"−", "-"},  {"‐", "-"},  {"‑", "-"},   {"‘", "'"},  {"’", "'"},
            {"≤", "<="}, {"≥", ">="}, {"≠", "!="},  {"→", "->"}, {"∧", "&&"},
            {"∨", "||"}, {"…", ".."}, {"¬", " ! "}, /* `!!` is a sorted send */
        };
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        if (strncmp(at, SIGNS[i][0], strlen(SIGNS[i][0])) == 0) {
            g_string_append(text, SIGNS[i][1]);
            return at + strlen(SIGNS[i][0]);
        }
    /* A dash that no operand follows may be what became of `--`. */
    const char *rest = at + sign_length(at, DASHES);
    char next = rest > at ? rest[strspn(rest, BLANKS)] : '\0';
    if (!g_ascii_isalnum(next) && !(next && strchr("_(>", next)))
        return NULL;
    g_string_append_c(text, '-');
    return rest;
}

/* The end of the string, character or comment that starts at `at`, or else of that one byte. */
static const char *pass_piece(const char *at)
{
    if (*at == '"')
        return pass_string(at);
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
        return pass_comment(at);
    return at + (strncmp(at, "'\"'", 3) == 0 ? 3 : 1);
}

char *format_promela_plain(const char *typed)
{
    g_autofree char *plain = text_plain(typed);
    GString *text = g_string_sized_new(strlen(plain));
    for (const char *at = plain, *rest; *at; at = rest) {
        if ((guchar)*at >= 0x80 && ((rest = mend_string(at, text)) || (rest = mend_sign(at, text))))
            continue;
        rest = pass_piece(at);
        g_string_append_len(text, at, rest - at);
    }
    return g_string_free(text, false);
}

/* Moves *at past what it has read of the directive. NULL if that is no whole #include. */
static char *read_directive(const char **at)
{
    *at += 1 + strspn(*at + 1, BLANKS);
    if (strncmp(*at, "include", strlen("include")) != 0)
        return NULL;
    *at += strlen("include") + strspn(*at + strlen("include"), BLANKS);
    if (**at != '"' && **at != '<')
        return NULL;
    const char *name = *at + 1;
    *at = name + strcspn(name, "\">\n");
    return **at && **at != '\n' ? g_strndup(name, (*at)++ - name) : NULL;
}

/* Finds the next #include outside strings and comments, in a text from format_promela_plain.
 * Returns its start, or NULL; sets *name, which the caller frees, and moves *at past it. */
static const char *next_include(const char **at, char **name)
{
    while (**at) {
        const char *start = *at;
        if (*start != '#')
            *at = start[0] == '\\' && start[1] == '#' ? start + 2 : pass_piece(start);
        else if ((*name = read_directive(at)))
            return start;
    }
    return NULL;
}

void format_scan_promela(G_GNUC_UNUSED const char *path, GBytes *content, GPtrArray *names)
{
    const char *bytes = g_bytes_get_data(content, NULL);
    g_autofree char *text = format_promela_plain(bytes ? bytes : "");
    char *name;
    for (const char *at = text; next_include(&at, &name);)
        g_ptr_array_add(names, name);
}
