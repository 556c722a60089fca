/* The expression of an #if. */
#include "promela/preprocess/preprocessor.h"

#include "promela/text/operator.h"

typedef struct {
    const PmlToken *at;
    unsigned depth;
    bool failed;
} Reader;

static gint64 read_choice(Reader *reader, bool counts);

bool pml_is_defined(const char *name)
{
    const PmlMacro *macro = pml_word(name)->macro;
    return macro && !(macro->fixed && macro->length == 1 && pml_is(macro->body, PML_SWITCHED_OFF));
}

static bool take(Reader *reader, const char *sign)
{
    bool there = !reader->failed && pml_is(reader->at, sign);
    reader->at += there;
    return there;
}

static gint64 read_operand(Reader *reader, bool counts)
{
    const PmlToken *token = reader->at;
    gint64 value = 0;
    reader->failed |= ++reader->depth > PML_MAX_NESTING;
    if (take(reader, "(")) {
        value = read_choice(reader, counts);
        reader->failed |= !take(reader, ")");
    } else if (take(reader, "!!")) {
        value = read_operand(reader, counts) != 0;
    } else if (pml_among(token->text, " ! ~ - + ") && take(reader, token->text)) {
        value = pml_apply_unary(*token->text, read_operand(reader, counts));
    } else if (token->kind == PML_TOKEN_NUMBER) {
        char *rest;
        value = g_ascii_strtoll(token->text, &rest, 0);
        reader->failed |= rest[strspn(rest, "uUlL")] != '\0';
        reader->at += !reader->failed;
    } else if (token->kind == PML_TOKEN_CHARACTER || token->kind == PML_TOKEN_NAME) {
        value = token->kind == PML_TOKEN_NAME ? 0 : pml_character_code(token->text);
        reader->at += !reader->failed;
    } else {
        reader->failed = true;
    }
    reader->depth--;
    return value;
}

/* `counts` is false in an operand that && or || has made needless, which may divide by zero. */
static gint64 read_binary(Reader *reader, int loosest, bool counts)
{
    gint64 value = read_operand(reader, counts);
    while (!reader->failed && pml_binding(reader->at->text) >= loosest) {
        const PmlToken *sign = reader->at++;
        bool needless = pml_is(sign, value ? "||" : "&&");
        gint64 right = read_binary(reader, pml_binding(sign->text) + 1, counts && !needless);
        if (!reader->failed && !pml_apply(sign->text, value, right, &value) && counts) {
            reader->failed = true;
            reader->at = sign;
        }
    }
    return value;
}

static gint64 read_choice(Reader *reader, bool counts)
{
    gint64 value = read_binary(reader, 1, counts);
    if (!take(reader, "?"))
        return value;
    reader->depth++;
    gint64 then = read_choice(reader, counts && value);
    reader->failed |= !take(reader, ":");
    gint64 otherwise = read_choice(reader, counts && !value);
    reader->depth--;
    return value ? then : otherwise;
}

static GArray *without_defined(Preprocessor *pre, const GArray *line)
{
    GArray *tokens = tokens_new();
    for (guint i = 0; i < line->len; i++) {
        PmlToken token = *tokens_at(line, i);
        guint enclosed = i + 3 < line->len && pml_is(tokens_at(line, i + 1), "(") &&
                         pml_is(tokens_at(line, i + 3), ")");
        const PmlToken *name = i + 1 < line->len ? tokens_at(line, i + 1 + enclosed) : NULL;
        if (pml_is(&token, "defined") && name && name->kind == PML_TOKEN_NAME) {
            token.text = pml_intern(pre->source, pml_is_defined(name->text) ? "1" : "0", 1)->text;
            token.kind = PML_TOKEN_NUMBER;
            i += 1 + 2 * enclosed;
        }
        g_array_append_val(tokens, token);
    }
    return tokens;
}

bool pml_condition_holds(Preprocessor *pre, const PmlToken *directive, const GArray *line)
{
    g_autoptr(GArray) typed = without_defined(pre, line), expanded = tokens_new();
    pml_expand(pre, tokens_at(typed, 0), typed->len, expanded);
    /* A macro may have brought a `defined` of its own. */
    g_autoptr(GArray) tokens = without_defined(pre, expanded);
    g_array_append_val(tokens, ((PmlToken){.text = "", .spelt = directive->spelt}));
    Reader reader = {.at = tokens_at(tokens, 0)};
    bool holds = read_choice(&reader, true) != 0;
    if (pml_is(reader.at, "="))
        pml_error(pre->source, reader.at, "`=` assigns; write `==` to compare");
    else if (reader.failed || reader.at->kind != PML_TOKEN_END)
        pml_error(pre->source, reader.at->kind == PML_TOKEN_END ? directive : reader.at,
                  "#%s needs a whole expression over numbers and macros, such as `N > 2`",
                  directive->text);
    return holds;
}
