/* Moves through the tokens, and puts separators where SPIN implies them. */
#include "promela/syntax/parser.h"

static bool is_live(const PmlParser *parser)
{
    return !parser->lost && !parser->gap && !parser->source->halted;
}

bool pml_sees(const PmlParser *parser, const char *text)
{
    return is_live(parser) && pml_is(parser->at, text);
}

bool pml_sees_among(const PmlParser *parser, const char *words)
{
    return is_live(parser) && pml_among(parser->at->text, words);
}

bool pml_sees_kind(const PmlParser *parser, PmlTokenKind kind)
{
    return is_live(parser) && parser->at->kind == kind;
}

/* A keyword has a symbol only once its use as a name has been reported. */
bool pml_sees_name(const PmlParser *parser)
{
    return pml_sees_kind(parser, PML_TOKEN_NAME) &&
           (!pml_word(parser->at->text)->reserved || pml_symbol(parser->at));
}

static bool may_end_statement(const PmlToken *token)
{
    if (token->kind == PML_TOKEN_SIGN)
        return pml_among(token->text, " } ) ] ++ -- ");
    if (token->kind != PML_TOKEN_NAME)
        return token->kind != PML_TOKEN_STRING;
    const PmlSymbol *symbol = pml_symbol(token);
    if (symbol)
        return symbol->variable || symbol->constant;
    return !pml_word(token->text)->reserved || *token->text == '_' ||
           pml_among(token->text, " od fi else break true false skip timeout np_ ");
}

static bool implies_separator(const PmlParser *parser, const PmlToken *last, const PmlToken *next)
{
    if (pml_is(last, "}"))
        return !pml_is(next, "unless");
    return pml_is(last, "else") || (next->new_line && parser->in_sequence &&
                                    parser->parentheses == 0 && may_end_statement(last));
}

const PmlToken *pml_advance(PmlParser *parser)
{
    const PmlToken *token = parser->at;
    if (token->kind == PML_TOKEN_END)
        return token;
    parser->parentheses += pml_is(token, "(") - (parser->parentheses && pml_is(token, ")"));
    parser->gap = implies_separator(parser, token, ++parser->at);
    return token;
}

bool pml_take(PmlParser *parser, const char *text)
{
    return pml_sees(parser, text) && pml_advance(parser);
}

bool pml_take_separators(PmlParser *parser)
{
    bool any = parser->gap && !parser->lost;
    parser->gap &= parser->lost;
    for (; pml_sees_among(parser, " ; -> --> "); any = true)
        pml_advance(parser);
    return any;
}

PmlDiagnostic *pml_fail(PmlParser *parser, const PmlToken *token, const char *format, ...)
{
    bool echo = parser->lost || parser->quiet;
    parser->lost = parser->quiet = true;
    if (echo)
        return NULL;
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    return pml_error(parser->source, token, "%s", message);
}

void pml_expected(PmlParser *parser, const char *what)
{
    const PmlToken *token = parser->at;
    if (parser->lost || parser->source->halted) {
        parser->lost = true;
        return;
    }
    g_autofree char *advice = parser->gap ? NULL : pml_advise(token);
    if (advice)
        pml_fail(parser, token, "%s", advice);
    else if (parser->gap && token->new_line)
        pml_fail(parser, token - 1,
                 "expected %s after `%s`, but the line ends, and with it the statement", what,
                 token[-1].text);
    else if (token->kind == PML_TOKEN_END)
        pml_fail(parser, token, "expected %s before the end of the text", what);
    else if (token->new_line && token[-1].kind != PML_TOKEN_END &&
             !pml_among(token[-1].text, " ; { } "))
        pml_fail(parser, token - 1, "expected %s after `%s`", what, token[-1].text);
    else
        pml_fail(parser, token, "expected %s before `%.40s`", what, token->text);
}

bool pml_expect(PmlParser *parser, const char *text, const char *purpose)
{
    if (pml_take(parser, text))
        return true;
    g_autofree char *what = g_strdup_printf("`%s` %s", text, purpose);
    pml_expected(parser, what);
    return false;
}

void pml_expect_closer(PmlParser *parser, const PmlToken *open)
{
    const char *closer = pml_is(open, "(") ? ")" : "]";
    if (pml_take(parser, closer))
        return;
    const PmlToken *token = parser->at;
    bool statement_ends = parser->gap || token->new_line || token->kind == PML_TOKEN_END ||
                          pml_among(token->text, " ; -> } :: fi od { ) ] ");
    g_autofree char *advice = parser->lost ? NULL : pml_advise(token);
    if (statement_ends && !advice && !parser->source->halted)
        pml_fail(parser, open, "this `%s` is not closed; add its `%s`", open->text, closer);
    else
        pml_expected(parser,
                     pml_is(open, "(") ? "an operator, a comma or `)`" : "an operator or `]`");
}

const PmlToken *pml_expect_name(PmlParser *parser, const char *what)
{
    if (pml_sees_name(parser)) {
        pml_word(parser->at->text)->declared |= !parser->in_formula;
        return pml_advance(parser);
    }
    if (pml_sees_kind(parser, PML_TOKEN_NAME) &&
        pml_among(parser->at[1].text, " ; , = [ ( ) { } : ")) {
        pml_error(
            parser->source, parser->at,
            "`%s` is a reserved word of Promela, and cannot be the name of %s; choose another",
            parser->at->text, what);
        return pml_advance(parser);
    }
    g_autofree char *phrase = g_strconcat("the name of ", what, NULL);
    pml_expected(parser, phrase);
    return NULL;
}

void pml_recover(PmlParser *parser, const PmlToken *start)
{
    for (; parser->at->kind != PML_TOKEN_END; parser->at++) {
        const PmlToken *token = parser->at;
        bool moved = token != start;
        if (pml_among(token->text, " ; :: fi od } ") || (moved && pml_starts_unit(token)) ||
            (moved && (token->new_line || pml_among(token->text, " if do { "))))
            break;
    }
    /* Only in the middle of a statement would the next error be an echo. */
    parser->quiet = parser->parentheses || !(pml_is(parser->at, ";") || parser->at->new_line) ||
                    parser->at->use_length;
    parser->lost = parser->gap = false;
    parser->parentheses = 0;
}

void pml_descend(PmlParser *parser)
{
    if (++parser->depth > PML_MAX_NESTING)
        pml_halt(parser->source, parser->at, "nested deeper than the limit of %d", PML_MAX_NESTING);
}
