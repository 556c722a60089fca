#include "spind/tla_text.h"

#include "spind/text.h"

#include <string.h>

#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define RULE_LENGTH 4 /* the dashes that open a module, and the equals signs that close it */

char *tla_text_clean(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *clean = g_string_sized_new(strlen(valid));
    bool in_string = false, escaped = false;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\r' && at[1] == '\n')
            continue;
        c = c == '\r' ? '\n' : c;
        in_string = c != '\n' && in_string != (c == '"' && !escaped);
        escaped = in_string && c == '\\' && !escaped;
        if (in_string || (c = text_plain_character(c)))
            g_string_append_unichar(clean, c);
    }
    return g_string_free(clean, false);
}

static bool starts(const char *at, const char *prefix)
{
    return strncmp(at, prefix, strlen(prefix)) == 0;
}

static bool starts_algorithm(const char *at)
{
    if (starts(at, "--fair"))
        at += strlen("--fair") + strspn(at + strlen("--fair"), " \t\n");
    else if (starts(at, "--"))
        at += strlen("--");
    else
        return false;
    return starts(at, "algorithm") && !g_ascii_isalnum(at[strlen("algorithm")]);
}

/* Where the scan goes on after the block comment that opens at `at`. */
static const char *pass_comment(TlaToken *token, const char *at)
{
    const char *algorithm = NULL;
    unsigned line = token->line, algorithm_line = 0;
    for (size_t depth = 0; *at;) {
        if (starts(at, "(*") || starts(at, "*)")) {
            depth += *at == '(' ? 1 : -1;
            at += 2;
            if (depth == 0)
                break;
            continue;
        }
        if (!algorithm && !token->algorithm_end && starts_algorithm(at)) {
            algorithm = at;
            algorithm_line = line;
        }
        line += *at++ == '\n';
    }
    if (algorithm)
        token->algorithm_end = line;
    token->line = algorithm ? algorithm_line : line;
    return algorithm ? algorithm : at;
}

static size_t token_length(const char *at)
{
    if (*at == '-' || *at == '=')
        return strspn(at, *at == '-' ? "-" : "=");
    if (*at != '"')
        return MAX(strspn(at, WORD), 1);
    size_t length = 1;
    while (at[length] && at[length] != '"' && at[length] != '\n')
        length += at[length] == '\\' && g_ascii_isgraph(at[length + 1]) ? 2 : 1;
    return length + (at[length] == '"');
}

TlaToken tla_token_before(const char *text)
{
    return (TlaToken){.start = text, .line = 1};
}

bool tla_token_next(TlaToken *token)
{
    const char *at = token->start + token->length;
    for (;;) {
        if (g_ascii_isspace(*at))
            token->line += *at++ == '\n';
        else if (starts(at, "\\*"))
            at += strcspn(at, "\n");
        else if (starts(at, "(*"))
            at = pass_comment(token, at);
        else
            break;
    }
    token->start = at;
    token->length = *at ? token_length(at) : 0;
    return token->length > 0;
}

bool tla_token_is(const TlaToken *token, const char *text)
{
    return token->length == strlen(text) && starts(token->start, text);
}

bool tla_token_is_word(const TlaToken *token)
{
    return g_ascii_isalnum(*token->start) || *token->start == '_';
}

char *tla_token_text(const TlaToken *token)
{
    return g_strndup(token->start, token->length);
}

static bool is_rule(const TlaToken *token, char sign)
{
    return *token->start == sign && token->length >= RULE_LENGTH;
}

/* Any prose may precede the header, so it is searched for rather than scanned to. */
static bool find_header(const char *text, TlaToken *name)
{
    for (const char *at = text; (at = strstr(at, "----"));) {
        at += strspn(at, "-");
        at += strspn(at, " \t");
        *name = tla_token_before(at);
        if (starts(at, "MODULE") && tla_token_next(name) && tla_token_is(name, "MODULE")) {
            name->line = text_line_at(text, at - text);
            return tla_token_next(name) && tla_token_is_word(name);
        }
    }
    return false;
}

static void clear_import(void *import)
{
    g_free(((TlaImport *)import)->name);
}

/* Moves to the end of a list such as `N, Send(_, _), _ ++ _`. */
static void read_constants(TlaToken *token, GPtrArray *constants)
{
    for (TlaToken next = *token; tla_token_next(&next) && tla_token_is_word(&next);) {
        if (tla_token_is(&next, "_"))
            while (tla_token_next(&next) && !tla_token_is_word(&next))
                continue;
        else
            g_ptr_array_add(constants, tla_token_text(&next));
        *token = next;
        if (tla_token_next(&next) && tla_token_is(&next, "(")) {
            while (tla_token_next(&next) && !tla_token_is(&next, ")"))
                continue;
            *token = next;
            tla_token_next(&next);
        }
        if (!tla_token_is(&next, ","))
            return;
    }
}

/* Proofs use the same words after ASSUME, NEW and commas. */
static void read_declaration(TlaToken *token, const TlaToken *before, TlaOutline *outline)
{
    if (tla_token_is(before, "ASSUME") || tla_token_is(before, "NEW") || tla_token_is(before, ","))
        return;
    if (tla_token_is(token, "CONSTANT") || tla_token_is(token, "CONSTANTS"))
        read_constants(token, outline->constants);
    else if (tla_token_is(token, "VARIABLE") || tla_token_is(token, "VARIABLES"))
        outline->has_variables = true;
}

/* Returns where the module ends. Modules may nest. */
static TlaToken read_body(TlaToken token, TlaOutline *outline)
{
    bool in_list = false, wants_name = false, named = false;
    int depth = 1, assumptions = 0;
    for (TlaToken before = token; depth > 0 && tla_token_next(&token); before = token) {
        if (wants_name && tla_token_is_word(&token)) {
            TlaImport import = {tla_token_text(&token), token.line, in_list, named};
            g_array_append_val(outline->imports, import);
            wants_name = false;
            continue;
        }
        in_list = tla_token_is(&token, "EXTENDS") || (in_list && tla_token_is(&token, ","));
        wants_name = in_list || tla_token_is(&token, "INSTANCE");
        named = tla_token_is(&before, "==");
        if (token.line < token.algorithm_end)
            continue;
        depth += tla_token_is(&token, "MODULE") - is_rule(&token, '=');
        assumptions += tla_token_is(&token, "ASSUME") + tla_token_is(&token, "ASSUMPTION") -
                       tla_token_is(&token, "PROVE");
        if (depth == 1)
            read_declaration(&token, &before, outline);
    }
    outline->has_assumptions = assumptions > 0;
    return token;
}

TlaOutline tla_outline(const char *text)
{
    TlaOutline outline = {.imports = g_array_new(false, false, sizeof(TlaImport)),
                          .constants = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(outline.imports, clear_import);
    TlaToken token;
    if (!find_header(text, &token))
        return outline;
    outline.name = tla_token_text(&token);
    outline.line = token.line;
    tla_token_next(&token);
    outline.body = token.start + token.length - text;
    TlaToken end = read_body(token, &outline);
    outline.end = end.start - text;
    outline.algorithm_end = end.algorithm_end;

    /* With markers that say where the translation goes, the algorithm may stand anywhere. */
    if (!outline.algorithm_end && g_regex_match_simple("BEGIN +TRANSLATION", text, 0, 0))
        for (const char *at = text; !outline.algorithm_end && (at = strstr(at, "--")); at++)
            outline.algorithm_end = starts_algorithm(at) ? text_line_at(text, at - text) : 0;
    return outline;
}

void tla_outline_clear(TlaOutline *outline)
{
    g_free(outline->name);
    g_clear_pointer(&outline->imports, g_array_unref);
    g_clear_pointer(&outline->constants, g_ptr_array_unref);
}

char *tla_toolbox_settings(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    guint count = g_strv_length(parts);
    if (count < 3 || !g_str_has_suffix(parts[count - 3], ".toolbox"))
        return NULL;
    *strrchr(parts[count - 3], '.') = '\0';
    return g_strdup_printf("../%s___%s.launch", parts[count - 3], parts[count - 2]);
}

char **tla_import_names(const char *from, const char *name)
{
    g_autofree char *settings = tla_toolbox_settings(from);
    char **names = g_new0(char *, 3);
    if (settings)
        names[0] = g_strconcat("../../", name, ".tla", NULL);
    names[settings != NULL] = g_strconcat(name, ".tla", NULL);
    return names;
}
