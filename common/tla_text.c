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

/* Returns where the module ends. Modules may nest. */
static TlaToken find_imports(TlaToken token, GArray *imports)
{
    bool in_list = false, wants_name = false;
    for (int depth = 1; depth > 0 && tla_token_next(&token);) {
        bool in_algorithm = token.line < token.algorithm_end;
        if (wants_name && tla_token_is_word(&token)) {
            TlaImport import = {tla_token_text(&token), token.line};
            g_array_append_val(imports, import);
            wants_name = false;
            continue;
        }
        in_list = tla_token_is(&token, "EXTENDS") || (in_list && tla_token_is(&token, ","));
        wants_name = in_list || tla_token_is(&token, "INSTANCE");
        if (!in_algorithm)
            depth += tla_token_is(&token, "MODULE") - is_rule(&token, '=');
    }
    return token;
}

TlaOutline tla_outline(const char *text)
{
    TlaOutline outline = {.imports = g_array_new(false, false, sizeof(TlaImport))};
    g_array_set_clear_func(outline.imports, clear_import);
    TlaToken token;
    if (!find_header(text, &token))
        return outline;
    outline.name = tla_token_text(&token);
    outline.line = token.line;
    tla_token_next(&token);
    outline.body = token.start + token.length - text;
    outline.algorithm_end = find_imports(token, outline.imports).algorithm_end;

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
}
