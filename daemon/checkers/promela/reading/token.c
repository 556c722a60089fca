#include "checkers/promela/reading/token.h"

#include <string.h>

#define WHITE_SPACE " \t\n\r\f\v"

static const char RESERVED[] =
    " active assert atomic bit bool break byte c_code c_decl c_expr c_state c_track chan"
    " D_proctype d_step do else empty enabled eval false fi for full get_priority goto hidden if"
    " in init inline int len local ltl mtype nempty never nfull notrace np_ od of pc_value pid"
    " printf printm priority proctype provided return run select set_priority short show skip"
    " timeout trace true typedef unless unsigned xr xs _ _last _nr_pr _p _pid _priority STDIN ";

static size_t comment_length(const char *at)
{
    if (g_str_has_prefix(at, "//"))
        return strcspn(at, "\r\n");
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
}

/* 0 if the line ends first. */
static size_t string_length(const char *at)
{
    size_t length = 1;
    for (; at[length] && at[length] != '"' && at[length] != '\n'; length++)
        length += at[length] == '\\' && at[length + 1];
    return at[length] == '"' ? length + 1 : 0;
}

static size_t character_length(const char *at)
{
    size_t last = at[1] == '\\' ? 2 : 1;
    return at[last] && at[last] != '\n' && at[last + 1] == '\'' ? last + 2 : 0;
}

static size_t sign_length(const char *at)
{
    /* An escaped quote starts no string, so a line of them is not read once for each. */
    bool escape = at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
    size_t length = escape || (at[0] == ':' && at[1] == ':') ? 2 : 1;
    while ((guchar)at[0] >= 0xC0 && (at[length] & 0xC0) == 0x80)
        length++;
    return length;
}

TokenKind token_scan(const char **at)
{
    const char *start = *at;
    TokenKind kind = TOKEN_SIGN;
    size_t length = 0;
    if (!*start)
        return TOKEN_END;
    if (strchr(WHITE_SPACE, *start)) {
        kind = TOKEN_SPACE;
        length = strspn(start, WHITE_SPACE);
    } else if (start[0] == '/' && (start[1] == '*' || start[1] == '/')) {
        kind = TOKEN_SPACE;
        length = comment_length(start);
    } else if (g_ascii_isdigit(*start)) {
        kind = TOKEN_NUMBER;
        length = strspn(start, G_CSET_DIGITS);
    } else if (g_ascii_isalpha(*start) || *start == '_') {
        kind = TOKEN_NAME;
        while (g_ascii_isalnum(start[length]) || start[length] == '_')
            length++;
    } else if (*start == '"') {
        kind = TOKEN_STRING;
        length = string_length(start);
    } else if (*start == '\'') {
        kind = TOKEN_CHARACTER;
        length = character_length(start);
    }
    *at += length ? length : sign_length(start);
    return length ? kind : TOKEN_SIGN;
}

bool token_is(const Token *token, const char *text)
{
    return token->kind != TOKEN_C && strcmp(token->text, text) == 0;
}

bool word_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

bool token_among(const Token *token, const char *words)
{
    return token->kind != TOKEN_C && word_among(token->text, words);
}

bool word_is_reserved(const char *word)
{
    return word_among(word, RESERVED);
}

const Token *token_body(const Token *token)
{
    while (token->kind != TOKEN_END && !token_is(token, "{"))
        token++;
    return token;
}

const Token *token_closer(const Token *open)
{
    const char *close = token_is(open, "{") ? "}" : token_is(open, "[") ? "]" : ")";
    const Token *token = open;
    for (int depth = 0; token->kind != TOKEN_END; token++) {
        depth += token_is(token, open->text) - token_is(token, close);
        if (depth == 0)
            break;
    }
    return token;
}

char *tokens_text(const Token *first, const Token *end)
{
    GString *text = g_string_new(NULL);
    for (const Token *token = first; token < end; token++) {
        if (token > first && *token->space)
            g_string_append_c(text, ' ');
        g_string_append(text, token->text);
    }
    return g_string_free(text, false);
}
