#include "checkers/promela/wording.h"

#include <string.h>

#define FORMAT_FLAGS "-+ #.l" G_CSET_DIGITS
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define LONGEST_FILE_NAME 80

/* Promela allows these names, and the C of pan does not. */
static const char C_WORDS[] = " auto case char const continue default double enum errno extern"
                              " float long rand register signed sizeof static struct switch union"
                              " void volatile while BASE EOF NULL State Trail Trans ";

static bool takes_suffix(const Subject *subject, const Token *token)
{
    return token->kind == TOKEN_NAME && !subject->model->has_c && !word_is_reserved(token->text);
}

/* The letter of the next conversion from *at on, which is moved past it; 0 at the end. Any text on
 * the way is added to `literal`. */
static char next_conversion(const char **at, GString *literal)
{
    while (**at) {
        char c = *(*at)++;
        if (c == '%' && **at == '%') {
            (*at)++;
        } else if (c == '%') {
            *at += strspn(*at, FORMAT_FLAGS);
            return **at ? *(*at)++ : 0;
        }
        if (literal)
            g_string_append_c(literal, c);
    }
    return 0;
}

static char *format_of_token(const Token *token)
{
    g_autofree char *inner = g_strndup(token->text + 1, strlen(token->text) - 2);
    return g_strcompress(inner);
}

static void append_stand_in(GString *text, const Token *token, size_t index)
{
    g_autofree char *format = format_of_token(token);
    g_string_append_printf(text, "\"%c%zu", WORDING_PRINT_MARK, index);
    const char *at = format;
    for (char letter; (letter = next_conversion(&at, NULL));)
        g_string_append(text, letter == 'e' ? " %e" : " %d");
    g_string_append(text, "\\n\"");
}

static int character_code(const char *literal)
{
    static const char LETTERS[] = "nrtf", CODES[] = "\n\r\t\f";
    if (literal[1] != '\\')
        return (guchar)literal[1];
    const char *letter = strchr(LETTERS, literal[2]);
    return letter ? CODES[letter - LETTERS] : (guchar)literal[2];
}

char *wording_for_tools(const Subject *subject)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < subject->tokens->len; i++) {
        const Token *token = subject_tokens(subject) + i;
        g_string_append(text, token->space);
        if (token->kind == TOKEN_STRING)
            append_stand_in(text, token, i);
        else if (token->kind == TOKEN_CHARACTER)
            g_string_append_printf(text, " %d ", character_code(token->text));
        else
            g_string_append(text, token->text);
        if (takes_suffix(subject, token))
            g_string_append(text, WORDING_SUFFIX);
    }
    g_string_append_c(text, '\n');
    return g_string_free(text, false);
}

static GHashTable *unread_globals(const char *header)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) regex = g_regex_new(
        "hidden variable: \\*/[^;]*?(\\w+)" WORDING_SUFFIX "[\\[; ]", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(names, g_match_info_fetch(match, 1));
    return names;
}

static void append_space_for_people(GString *text, const Subject *subject, const char *space)
{
    for (const char *name; (name = strstr(space, SOURCE_PREFIX));) {
        g_string_append_len(text, space, name - space);
        guint64 file = g_ascii_strtoull(name + strlen(SOURCE_PREFIX), (char **)&space, 10);
        g_autofree char *path = g_str_to_ascii(
            file < subject->claim_file ? subject->model->files->pdata[file] : "formula", "C");
        /* spin takes a file called accept... or progress... for a label. */
        g_string_append_printf(text, "./%.*s", LONGEST_FILE_NAME,
                               g_strcanon(path, NAME_CHARACTERS "./-", '_'));
    }
    g_string_append(text, space);
}

char *wording_for_people(const Subject *subject, const char *header)
{
    g_autoptr(GHashTable) unread = unread_globals(header);
    GString *text = g_string_new("#undef linux\n#undef unix\n");
    for (guint i = 0; i < subject->tokens->len; i++) {
        const Token *token = subject_tokens(subject) + i;
        append_space_for_people(text, subject, token->space);
        g_string_append(text, token->text);
        if (takes_suffix(subject, token) &&
            (g_hash_table_contains(unread, token->text) || token_among(token, C_WORDS)))
            g_string_append(text, WORDING_SUFFIX);
    }
    g_string_append_c(text, '\n');
    return g_string_free(text, false);
}

static const Token *string_token(const Subject *subject, const char *mark, const char **rest)
{
    guint64 index = g_ascii_strtoull(mark + 1, (char **)rest, 10);
    const Token *token = subject_tokens(subject) + MIN(index, subject->tokens->len - 1);
    return token->kind == TOKEN_STRING ? token : NULL;
}

/* Each of these four returns the text after what it has read from `at`, or NULL. */
static const char *restore_place(const Subject *subject, const char *at, GString *text)
{
    if (!g_str_has_prefix(at, SOURCE_PREFIX) || !g_ascii_isdigit(at[strlen(SOURCE_PREFIX)]))
        return NULL;
    char *rest;
    unsigned file = g_ascii_strtoull(at + strlen(SOURCE_PREFIX), &rest, 10);
    if (*rest != ':')
        return NULL;
    g_autofree char *place = subject_place(subject, file, g_ascii_strtoull(rest + 1, &rest, 10));
    g_string_append(text, place);
    return rest;
}

static const char *restore_string(const Subject *subject, const char *at, GString *text)
{
    const char *rest = NULL;
    const Token *token =
        at[0] == '\'' && at[1] == WORDING_PRINT_MARK ? string_token(subject, at + 1, &rest) : NULL;
    if (!token || !(rest = strchr(rest, '\'')))
        return NULL;
    g_string_append(text, token->text);
    return rest + 1;
}

static const char *restore_spelling(const Subject *subject, const char *at, GString *text)
{
    static const char *const SPELLINGS[][2] = {
        {SUBJECT_PROCESS_COUNT, "_nr_pr"}, {":init:", "init"}, {"._p==", "@"}};
    for (size_t i = subject->discounts_claim ? 0 : 1; i < G_N_ELEMENTS(SPELLINGS); i++)
        if (strncmp(at, SPELLINGS[i][0], strlen(SPELLINGS[i][0])) == 0) {
            g_string_append(text, SPELLINGS[i][1]);
            return at + strlen(SPELLINGS[i][0]);
        }
    return NULL;
}

static const char *restore_name(const Subject *subject, const char *at, GString *text)
{
    size_t length = strspn(at, NAME_CHARACTERS);
    if (!length)
        return NULL;
    g_autofree char *name = g_strndup(at, length);
    if (!subject->model->has_c && g_str_has_suffix(name, WORDING_SUFFIX))
        name[length - strlen(WORDING_SUFFIX)] = '\0';
    bool inert = g_str_has_prefix(name, WORDING_INERT_PREFIX "accept");
    g_string_append(text, inert ? name + strlen(WORDING_INERT_PREFIX) : name);
    return at + length;
}

char *wording_restore(const Subject *subject, const char *text)
{
    GString *restored = g_string_new(NULL);
    while (*text) {
        const char *rest = restore_place(subject, text, restored);
        rest = rest ? rest : restore_string(subject, text, restored);
        rest = rest ? rest : restore_spelling(subject, text, restored);
        rest = rest ? rest : restore_name(subject, text, restored);
        if (!rest)
            g_string_append_c(restored, *text);
        text = rest ? rest : text + 1;
    }
    return g_string_free(restored, false);
}

static void append_value(GString *text, char conversion, const char *value)
{
    int number = (int)g_ascii_strtoll(value, NULL, 10);
    if (conversion == 'c' && (char)number)
        g_string_append_c(text, (char)number);
    else if (conversion == 'u' || conversion == 'o' || conversion == 'x')
        g_string_append_printf(text,
                               conversion == 'u'   ? "%u"
                               : conversion == 'o' ? "%o"
                                                   : "%x",
                               (unsigned)number);
    else if (conversion != 'c')
        g_string_append(text, value);
}

char *wording_printed(const Subject *subject, const char *line)
{
    const char *rest;
    const Token *token = string_token(subject, line, &rest);
    if (!token)
        return g_strdup("");
    g_autofree char *format = format_of_token(token), *named = wording_restore(subject, rest);
    g_auto(GStrv) values = g_strsplit(g_strstrip(named), " ", -1);
    GString *text = g_string_new(NULL);
    const char *at = format;
    char **value = values;
    for (char letter; (letter = next_conversion(&at, text));)
        if (*value)
            append_value(text, letter, *value++);
    return g_string_free(text, false);
}
