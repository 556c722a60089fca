#include "ltl/syntax/lexer.h"

#include "ltl/parse.h"

#include <string.h>

/* The first entry that matches wins, so a sign stands before those that it starts with. */
static const struct {
    const char *text;
    LtlOp op;
} SIGNS[] = {
    {"[]", LTL_ALWAYS},      {"<>", LTL_EVENTUALLY}, {"<->", LTL_IFF},      {"->", LTL_IMPLIES},
    {"&&", LTL_AND},         {"||", LTL_OR},         {"!=", LTL_UNEQUAL},   {"!", LTL_NOT},
    {"/\\", LTL_AND},        {"\\/", LTL_OR},        {"[ ]", LTL_ALWAYS},   {"< >", LTL_EVENTUALLY},
    {"==", LTL_EQUAL},       {"<=", LTL_AT_MOST},    {">=", LTL_AT_LEAST},  {"<<", LTL_SHIFT_LEFT},
    {">>", LTL_SHIFT_RIGHT}, {"<", LTL_LESS},        {">", LTL_GREATER},    {"+", LTL_ADD},
    {"-", LTL_SUBTRACT},     {"*", LTL_MULTIPLY},    {"/", LTL_DIVIDE},     {"%", LTL_REMAINDER},
    {"&", LTL_BIT_AND},      {"^", LTL_BIT_XOR},     {"|", LTL_BIT_OR},     {"~", LTL_COMPLEMENT},
    {"□", LTL_ALWAYS},       {"☐", LTL_ALWAYS},      {"◻", LTL_ALWAYS},     {"◽", LTL_ALWAYS},
    {"▫", LTL_ALWAYS},       {"⬜", LTL_ALWAYS},      {"◇", LTL_EVENTUALLY}, {"◊", LTL_EVENTUALLY},
    {"⋄", LTL_EVENTUALLY},   {"♢", LTL_EVENTUALLY},  {"⬦", LTL_EVENTUALLY}, {"♦", LTL_EVENTUALLY},
    {"○", LTL_NEXT},         {"◯", LTL_NEXT},        {"⚪", LTL_NEXT},       {"◦", LTL_NEXT},
    {"¬", LTL_NOT},          {"∧", LTL_AND},         {"⋀", LTL_AND},        {"∨", LTL_OR},
    {"⋁", LTL_OR},           {"→", LTL_IMPLIES},     {"⇒", LTL_IMPLIES},    {"⟶", LTL_IMPLIES},
    {"⟹", LTL_IMPLIES},      {"➔", LTL_IMPLIES},     {"↔", LTL_IFF},        {"⇔", LTL_IFF},
    {"⟷", LTL_IFF},          {"⟺", LTL_IFF},         {"≤", LTL_AT_MOST},    {"⩽", LTL_AT_MOST},
    {"≥", LTL_AT_LEAST},     {"⩾", LTL_AT_LEAST},    {"≠", LTL_UNEQUAL},    {"×", LTL_MULTIPLY},
    {"∗", LTL_MULTIPLY},     {"⊤", LTL_TRUE},        {"⊥", LTL_FALSE},
};

/* Signs of other notations. A mistake counts unless a longer entry of SIGNS matches too. */
static const struct {
    const char *text;
    const char *cure;
} MISTAKES[] = {
    {"<=>", "write `<->` for equivalence"},
    {"<-->", "write `<->` for equivalence"},
    {"==>", "write `->` for implication"},
    {"=>", "write `->` for implication, or `>=` to compare"},
    {"-->", "write `->` for implication"},
    {"- >", "write `->` without a space"},
    {"=<", "write `<=`"},
    {"=", "write `==` to compare, or `<->` for equivalence"},
    {"≡", "write `<->` for equivalence, or `==` to compare"},
    {"←", "swap the sides and write `->`"},
    {"∪", "write the letter `U` for until, or `||` for or"},
    {"∩", "write `&&`"},
    {"⊕", "write `!(a <-> b)` for exclusive or"},
    {"∼", "write `!` for negation"},
    {"{", "give the formula alone, and group with `(` and `)`"},
    {";", "give one formula, and join its parts with `&&`"},
};

typedef struct {
    Tokens *tokens;
    GString *clean;  /* the source after clean_character() */
    GArray *offsets; /* size_t: for each byte of `clean`, its place in the source */
    const char *at;  /* in `clean` */
    GError **error;
} Lexer;

char *lexer_place(const char *source, size_t offset)
{
    const char *line_start = source;
    unsigned line = 1;
    for (const char *at = source; at < source + offset; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    long column = g_utf8_strlen(line_start, source + offset - line_start) + 1;
    if (strchr(source, '\n'))
        return g_strdup_printf("line %u, column %ld", line, column);
    return g_strdup_printf("column %ld", column);
}

bool lexer_fault(GError **error, Source source, size_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (source.fault_at) {
        *source.fault_at = offset;
        return fault(error, FAULT_SYNTAX, "%s", cause);
    }
    g_autofree char *place = lexer_place(source.text, offset);
    fault(error, FAULT_SYNTAX, "%s: %s", place, cause);
    fault_point(error, g_utf8_strlen(source.text, offset) + 1);
    return false;
}

/* The ASCII form of a typographic character, or 0 for an invisible one. */
static gunichar clean_character(gunichar c)
{
    if (c < 0x80)
        return c == '\v' ? ' ' : c;
    GUnicodeType type = g_unichar_type(c);
    if (type == G_UNICODE_FORMAT || (c >= 0xFE00 && c <= 0xFE0F)) /* variation selectors */
        return 0;
    if (g_unichar_isspace(c))
        return ' ';
    if (type == G_UNICODE_DASH_PUNCTUATION || c == U'−')
        return '-';
    if (c == U'‘' || c == U'’')
        return '\'';
    if (c >= U'！' && c <= U'～' && !g_unichar_isalnum(c))
        return c - U'！' + '!';
    return c;
}

static void clean_source(Lexer *lexer, const char *source)
{
    for (const char *at = source; *at; at = g_utf8_next_char(at)) {
        gunichar c = clean_character(g_utf8_get_char(at));
        size_t offset = at - source;
        if (c)
            g_string_append_unichar(lexer->clean, c);
        while (lexer->offsets->len < lexer->clean->len)
            g_array_append_val(lexer->offsets, offset);
    }
    size_t end = strlen(source);
    g_array_append_val(lexer->offsets, end);
    lexer->at = lexer->clean->str;
}

static size_t source_offset(const Lexer *lexer)
{
    return g_array_index(lexer->offsets, size_t, lexer->at - lexer->clean->str);
}

static bool refuse(const Lexer *lexer, const char *cause)
{
    return lexer_fault(lexer->error, lexer->tokens->source, source_offset(lexer), "%s", cause);
}

/* The bytes of TEXT that are a name. */
static size_t name_length(const char *text)
{
    const char *at = text;
    for (;; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool starts = g_unichar_isalpha(c) || c == '_' || c == '$';
        if (!starts && (at == text || !(g_unichar_isalnum(c) || g_unichar_ismark(c))))
            return at - text;
    }
}

bool ltl_is_name(const char *name)
{
    return *name && g_utf8_validate(name, -1, NULL) && !name[name_length(name)];
}

static size_t match(const char *text, const char *prefix)
{
    if (*text != *prefix)
        return 0;
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? length : 0;
}

static bool skip_blanks(Lexer *lexer)
{
    for (;;) {
        if (g_ascii_isspace(*lexer->at)) {
            lexer->at++;
        } else if (*lexer->at == ';' && !lexer->at[strspn(lexer->at, "; \t\r\n")]) {
            lexer->at += strlen(lexer->at); /* an ltl block may end in a semicolon */
        } else if (match(lexer->at, "//")) {
            lexer->at = strchrnul(lexer->at, '\n');
        } else if (match(lexer->at, "/*")) {
            const char *end = strstr(lexer->at + 2, "*/");
            if (!end)
                return refuse(lexer, "this comment is never closed");
            lexer->at = end + 2;
        } else {
            return true;
        }
    }
}

/* The scan functions return the token's length, or 0 with the error set. */
static size_t scan_number(const Lexer *lexer, Token *token)
{
    char *end;
    guint64 value = g_ascii_strtoull(lexer->at, &end, 10);
    if (value > INT32_MAX)
        return refuse(lexer, "this number is above 2147483647, the largest int");
    token->kind = TOKEN_NUMBER;
    token->number = (int32_t)value;
    return end - lexer->at;
}

static size_t scan_character(const Lexer *lexer, Token *token)
{
    const char *character = lexer->at + 1 + (lexer->at[1] == '\\');
    if (!g_ascii_isprint(character[0]) || character[1] != '\'')
        return refuse(lexer, "unexpected `'`; the next value of `a` is written `X a`");
    token->kind = TOKEN_CHARACTER;
    return character + 2 - lexer->at;
}

static size_t refuse_character(const Lexer *lexer)
{
    gunichar c = g_utf8_get_char(lexer->at);
    g_autofree char *cause =
        g_unichar_isgraph(c)
            ? g_strdup_printf("unexpected character `%.*s` (U+%04X)",
                              (int)(g_utf8_next_char(lexer->at) - lexer->at), lexer->at, c)
            : g_strdup_printf("unexpected character U+%04X; retype the sign that stands here", c);
    return refuse(lexer, cause);
}

static size_t scan_sign(const Lexer *lexer, Token *token)
{
    size_t length = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS) && !length; i++) {
        length = match(lexer->at, SIGNS[i].text);
        token->op = SIGNS[i].op;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(MISTAKES); i++)
        if (match(lexer->at, MISTAKES[i].text) > length)
            return lexer_fault(lexer->error, lexer->tokens->source, token->offset,
                               "unexpected `%s`; %s", MISTAKES[i].text, MISTAKES[i].cure);
    token->kind = length ? TOKEN_OPERATOR : TOKEN_PUNCTUATION;
    if (length)
        return length;
    return strchr("()[]@:.,?", *lexer->at) ? 1 : refuse_character(lexer);
}

static size_t scan(const Lexer *lexer, Token *token)
{
    if (g_ascii_isdigit(*lexer->at))
        return scan_number(lexer, token);
    if (*lexer->at == '\'')
        return scan_character(lexer, token);
    size_t length = name_length(lexer->at);
    token->kind = TOKEN_NAME;
    return length ? length : scan_sign(lexer, token);
}

bool lexer_split(Tokens *tokens, Source source, GError **error)
{
    *tokens = (Tokens){source, g_array_new(false, false, sizeof(Token)), g_string_chunk_new(256)};
    const char *invalid;
    if (!g_utf8_validate(source.text, -1, &invalid))
        return lexer_fault(error, source, invalid - source.text, "the text is not UTF-8");
    g_autoptr(GString) clean = g_string_new(NULL);
    g_autoptr(GArray) offsets = g_array_new(false, false, sizeof(size_t));
    Lexer lexer = {.tokens = tokens, .clean = clean, .offsets = offsets, .error = error};
    clean_source(&lexer, source.text);
    for (;;) {
        const char *before = lexer.at;
        if (!skip_blanks(&lexer))
            return false;
        Token token = {.offset = source_offset(&lexer), .spaced = lexer.at != before};
        size_t length = *lexer.at ? scan(&lexer, &token) : 0;
        token.text = g_string_chunk_insert_len(tokens->texts, lexer.at, (gssize)length);
        g_array_append_val(tokens->list, token);
        if (!length)
            return !*lexer.at;
        lexer.at += length;
    }
}

void lexer_clear(Tokens *tokens)
{
    g_clear_pointer(&tokens->list, g_array_unref);
    g_clear_pointer(&tokens->texts, g_string_chunk_free);
}
