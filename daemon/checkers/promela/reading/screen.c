#include "checkers/promela/reading/screen.h"

#include <string.h>

#define TYPES " bit bool byte short int unsigned pid mtype chan "
#define MOST_NESTING 1000

static bool check_sign(const Model *model, const Token *token, GError **error)
{
    guchar first = *token->text;
    if (first == '\\' && g_ascii_tolower(*token[1].text) == 'u')
        return model_refuse(model, token, FAULT_SYNTAX, error,
                            "a name may hold only ASCII letters, digits and _");
    if (first == '"' || first == '\'')
        return model_refuse(model, token, FAULT_SYNTAX, error, "this %c is not closed", first);
    if (g_ascii_isgraph(first) && !strchr("$\\#`", first))
        return true;
    gunichar code = g_utf8_get_char_validated(token->text, -1);
    if (!g_unichar_validate(code) || !g_unichar_isgraph(code))
        return model_refuse(model, token, FAULT_SYNTAX, error,
                            "the byte 0x%02X is allowed only in comments and strings", first);
    return model_refuse(model, token, FAULT_SYNTAX, error,
                        "%s (U+%04X) is no part of Promela; type the plain ASCII sign", token->text,
                        code);
}

/* SPIN takes the bound of `for (i in s[0].field)` from s. */
static bool check_for(const Model *model, const Token *keyword, GError **error)
{
    const Token *end = token_closer(keyword + 1), *in = NULL;
    for (const Token *token = keyword + 3; token < end && !token_is(token, ":"); token++) {
        if (in && token_is(token, "["))
            token = token_closer(token);
        else if (in && token_is(token, "."))
            return model_refuse(model, keyword, FAULT_SYNTAX, error,
                                "SPIN misreads `for (... in ...)` over a field of a structure; "
                                "write the bounds, as in `for (i : 0 .. N - 1)`");
        else if (token_is(token, "in"))
            in = token;
        if (token >= end)
            break;
    }
    return true;
}

static bool starts_declaration(const Token *token)
{
    return token_among(token, TYPES "xr xs hidden local show ") ||
           (token->kind == TOKEN_NAME && !word_is_reserved(token->text) &&
            token[1].kind == TOKEN_NAME && !strchr(token[1].space, '\n'));
}

/* The first token after the declaration that starts at `token`. */
static const Token *skip_declaration(const Token *token)
{
    while (token->kind != TOKEN_END && !token_among(token, " ; } :: fi od ")) {
        if (token_among(token, " ( [ { ") && (token = token_closer(token))->kind == TOKEN_END)
            break;
        bool may_end = token_among(token, " ) ] } true false ") || token->kind == TOKEN_NUMBER ||
                       (token->kind == TOKEN_NAME && !token_among(token, TYPES "of "));
        token++;
        if ((may_end && strchr(token->space, '\n')) ||
            (token_is(token, "-") && token_is(token + 1, ">")))
            break;
    }
    return token;
}

/* After a statement, `byte a[3] = 7` sets a[0] at most. */
static bool check_late_declaration(const Model *model, const Token *first, const Token *end,
                                   GError **error)
{
    for (const Token *token = first + 1; token < end; token++) {
        if (!token_is(token, "[") || token[-1].kind != TOKEN_NAME)
            continue;
        const Token *name = token - 1;
        token = token_closer(token);
        if (token < end && token_is(token + 1, "=") && !token_is(token + 2, "=") &&
            !(token_among(token + 2, " 0 false ") &&
              (token + 3 == end || token_is(token + 3, ","))))
            return model_refuse(
                model, name, FAULT_SYNTAX, error,
                "SPIN does not fill the array %s when it is declared after a "
                "statement, in braces or in an inline; declare it at the top of the proctype",
                name->text);
    }
    return true;
}

static bool check_body(const Model *model, const Token *open, bool is_inline, GError **error)
{
    const Token *end = token_closer(open), *token = open;
    while (!is_inline && token < end) {
        if (token == open || token_is(token, ";"))
            token++;
        else if (starts_declaration(token))
            token = skip_declaration(token);
        else
            break;
    }
    while (token < end) {
        const Token *next = token_among(token, TYPES) ? skip_declaration(token) : token + 1;
        if (!check_late_declaration(model, token, next, error))
            return false;
        token = next;
    }
    return true;
}

/* Later steps look for each bracket's end and each keyword's body, so this bounds their time. */
static bool check_nesting(const Model *model, const Token *token, GError **error)
{
    static const char *const BRACKETS[][2] = {{"(", ")"}, {"[", "]"}, {"{", "}"}};
    int open[G_N_ELEMENTS(BRACKETS)] = {0};
    for (int bodiless = 0; token->kind != TOKEN_END; token++) {
        bodiless += token_among(token, " proctype D_proctype init inline atomic d_step ");
        bodiless = token_is(token, "{") ? 0 : bodiless;
        int depth = bodiless;
        for (size_t i = 0; i < G_N_ELEMENTS(BRACKETS); i++) {
            open[i] +=
                token_is(token, BRACKETS[i][0]) - (open[i] && token_is(token, BRACKETS[i][1]));
            depth += open[i];
        }
        if (depth > MOST_NESTING)
            return model_refuse(model, token, FAULT_LIMIT, error,
                                "nested deeper than the limit of %d", MOST_NESTING);
    }
    return true;
}

/* SPIN crashes on `byte a[N]` if N is unknown. Only an inline may use a name before declaring it.
 */
static bool check_sizes(const Model *model, const Token *tokens, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const Token *inline_end = tokens;
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (token >= inline_end && token_is(token, "inline"))
            inline_end = token_closer(token_body(token));
        if (token->kind == TOKEN_NAME && g_hash_table_add(seen, (char *)token->text) &&
            token > inline_end && token_is(token - 1, "[") && token_is(token + 1, "]") &&
            !word_is_reserved(token->text))
            return model_refuse(model, token, FAULT_SYNTAX, error,
                                "%s is not defined; for a size, write `#define %s 3` above",
                                token->text, token->text);
    }
    return true;
}

bool screen_tokens(const Model *model, const Token *tokens, bool allow_c, GError **error)
{
    for (const Token *token = tokens; token->kind != TOKEN_END && !allow_c; token++)
        if (token_among(token, " c_code c_decl c_expr c_state c_track "))
            return model_refuse(model, token, FAULT_EMBEDDED_C, error,
                                "%s is embedded C, which this server does not run (see "
                                "\"embedded_c\" in its configuration)",
                                token->text);
    if (!check_nesting(model, tokens, error) || !check_sizes(model, tokens, error))
        return false;
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_SIGN && !check_sign(model, token, error))
            return false;
        if (token_is(token, "for") && token_is(token + 1, "(") && !check_for(model, token, error))
            return false;
        if (token_among(token, " proctype D_proctype init inline ") &&
            !check_body(model, token_body(token), token_is(token, "inline"), error))
            return false;
    }
    return true;
}
