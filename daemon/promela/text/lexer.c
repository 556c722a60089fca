#include "promela/text/lexer.h"

#include "promela/text/diagnostic.h"

#define BLANKS " \t\r\f\v"

static const char *const LONG_SIGNS[] = {"-->", "...", "::", "->", "--", "++", "<<", ">>", "<=",
                                         ">=",  "==",  "!=", "!!", "??", "&&", "||", "..", "##"};

/* Of a backslash that ends its line, with the line break; otherwise 0. */
static size_t splice_length(const char *at)
{
    size_t length = *at == '\\' ? 1 + strspn(at + 1, BLANKS) : 0;
    return length && at[length] == '\n' ? length + 1 : 0;
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_')
        length++;
    return length;
}

/* A string that is not closed takes the rest of its line. */
static size_t string_length(const char *at, PmlTokenKind *kind)
{
    size_t length = 1;
    while (at[length] && at[length] != '"' && at[length] != '\n')
        length += MAX(splice_length(at + length), at[length] == '\\' && at[length + 1] ? 2 : 1);
    *kind = at[length] == '"' ? PML_TOKEN_STRING : PML_TOKEN_STRAY;
    return length + (at[length] == '"');
}

static size_t character_length(const char *at, PmlTokenKind *kind)
{
    size_t last = at[1] == '\\' ? 2 : 1;
    bool closed = at[last] && at[last] != '\n' && at[last + 1] == '\'';
    *kind = closed ? PML_TOKEN_CHARACTER : PML_TOKEN_STRAY;
    return closed ? last + 2 : 1;
}

size_t pml_scan(const char *at, PmlTokenKind *kind)
{
    size_t length = word_length(at);
    *kind = !*at ? PML_TOKEN_END : g_ascii_isdigit(*at) ? PML_TOKEN_NUMBER : PML_TOKEN_NAME;
    if (length || !*at)
        return length;
    if (*at == '"')
        return string_length(at, kind);
    if (*at == '\'')
        return character_length(at, kind);
    *kind = g_ascii_isgraph(*at) && !strchr("$\\`", *at) ? PML_TOKEN_SIGN : PML_TOKEN_STRAY;
    for (size_t i = 0; i < G_N_ELEMENTS(LONG_SIGNS); i++)
        if (*at == *LONG_SIGNS[i] && strncmp(at, LONG_SIGNS[i], strlen(LONG_SIGNS[i])) == 0)
            return strlen(LONG_SIGNS[i]);
    for (length = 1; (guchar)*at >= 0xC0 && (at[length] & 0xC0) == 0x80;)
        length++;
    return length;
}

bool pml_is_name(const char *text)
{
    PmlTokenKind kind;
    return !text[pml_scan(text, &kind)] && kind == PML_TOKEN_NAME;
}

static PmlToken mark(const PmlLexer *lexer, const char *at, const char *text)
{
    guint32 offset = lexer->file->start + (at - lexer->file->text);
    return (PmlToken){.text = text, .spelt = offset, .site = offset};
}

/* In Shift-JIS, GBK and Big5 the second byte of a character can be that of a backslash. */
static bool is_half_a_character(const char *line, const char *backslash)
{
    return (guchar)backslash[-1] >= 0x80 && !g_utf8_validate(line, backslash - line, NULL);
}

/* As in C, a backslash carries a // comment on to the next line. That is surely meant in a
 * #define, also in one that is commented out, and harmless before another comment. */
static const char *pass_line_comment(PmlLexer *lexer, const char *start)
{
    bool meant = lexer->in_directive || lexer->skipping || start[strspn(start, "/" BLANKS)] == '#';
    for (const char *line = start;;) {
        const char *end = strchrnul(line, '\n'), *last = end - 1;
        while (last > line && strchr(BLANKS, *last))
            last--;
        if (!*end || *last != '\\' || is_half_a_character(line, MAX(last, line)))
            return end;
        line = end + 1;
        const char *next = line + strspn(line, BLANKS);
        if (!meant && *next && *next != '\n' && strncmp(next, "//", 2) != 0) {
            PmlToken backslash = mark(lexer, last, "\\");
            pml_error(lexer->source, &backslash,
                      "this backslash makes the next line a part of the comment; remove the "
                      "backslash, or start that line with // too");
            return end;
        }
    }
}

static const char *pass_block_comment(PmlLexer *lexer, const char *start, PmlToken *token)
{
    const char *at = start + 2;
    for (; *at && !(at[0] == '*' && at[1] == '/'); at++)
        token->new_line |= *at == '\n';
    if (*at)
        return at + 2;
    PmlToken opening = mark(lexer, start, "/*");
    pml_error(lexer->source, &opening, "this comment is not closed; end it with */");
    return at;
}

/* SPIN ignores it. */
static const char *pass_stray_closing(PmlLexer *lexer, const char *at)
{
    PmlToken closing = mark(lexer, at, "*/");
    if (!lexer->skipping)
        pml_warn(
            lexer->source, &closing,
            "this `*/` closes no comment: comments do not nest, so the first `*/` has ended it");
    return at + 2;
}

/* Moves past white space and comments, and notes them in the token that follows. */
static void pass_space(PmlLexer *lexer, PmlToken *token)
{
    const char *at = lexer->at;
    token->opens_line = token->new_line = at == lexer->file->text;
    for (;; token->spaced = true) {
        if (*at == '\n' && !lexer->in_directive) {
            token->opens_line = token->new_line = true;
            at++;
        } else if (*at && strchr(BLANKS, *at)) {
            at++;
        } else if (splice_length(at)) {
            token->new_line = true;
            at += splice_length(at);
        } else if (at[0] == '/' && at[1] == '/') {
            at = pass_line_comment(lexer, at);
        } else if (at[0] == '/' && at[1] == '*') {
            at = pass_block_comment(lexer, at, token);
        } else if (at[0] == '*' && at[1] == '/' && at[2] != '*' && at[2] != '/') {
            at = pass_stray_closing(lexer, at);
        } else {
            break;
        }
    }
    lexer->at = at;
}

static const char *intern(PmlSource *source, const char *at, size_t length)
{
    if (!memchr(at, '\n', length))
        return pml_intern(source, at, length)->text;
    g_autoptr(GString) joined = g_string_new(NULL);
    for (const char *end = at + length; at < end; at += MAX(splice_length(at), 1))
        if (!splice_length(at))
            g_string_append_c(joined, *at);
    return pml_intern(source, joined->str, joined->len)->text;
}

PmlToken pml_lex(PmlLexer *lexer)
{
    PmlToken token = {0};
    pass_space(lexer, &token);
    PmlTokenKind kind = PML_TOKEN_END;
    size_t length = *lexer->at == '\n' ? 0 : pml_scan(lexer->at, &kind);
    token.kind = kind;
    token.text = intern(lexer->source, lexer->at, length);
    token.spelt = token.site = mark(lexer, lexer->at, "").site;
    lexer->at += length;
    return token;
}
