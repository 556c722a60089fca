/* Matches each `{`, `if` and `do` with its closer. When one is missing, the layout tells which. */
#include "promela/syntax/parser.h"

#include "promela/text/place.h"

bool pml_starts_unit(const PmlToken *token)
{
    return token->kind == PML_TOKEN_NAME && pml_word(token->text)->reserved && !pml_symbol(token) &&
           pml_among(token->text,
                     " active proctype D_proctype init inline ltl never typedef trace notrace ") &&
           (token[1].kind == PML_TOKEN_NAME || pml_among(token[1].text, " { [ "));
}

static void open_at(PmlParser *parser, Opening *opening, const PmlToken *token)
{
    const char *closer = pml_is(token, "{") ? "}" : pml_is(token, "if") ? "fi" : "od";
    *opening = (Opening){.token = token, .closer = closer, .outer = parser->opening};
    parser->opening = opening;
}

void pml_open(PmlParser *parser, Opening *opening)
{
    if (pml_is(parser->at, "{") && ++parser->braces > PML_MAX_BRACES) {
        pml_error(parser->source, parser->at,
                  "braces and inlines are nested deeper than the limit of %d, which SPIN sets",
                  PML_MAX_BRACES);
        parser->source->halted = true;
    }
    open_at(parser, opening, pml_advance(parser));
}

/* The innermost opening from `opening` on that the token continues or closes; or NULL. */
static Opening *owner_of(Opening *opening, const PmlToken *token)
{
    while (opening && !pml_is(token, opening->closer) &&
           !(pml_is(token, "::") && *opening->closer != '}'))
        opening = opening->outer;
    return opening;
}

static int indentation_change(const PmlParser *parser, const PmlToken *from, const PmlToken *to)
{
    return (int)pml_indentation(parser->source, to) - (int)pml_indentation(parser->source, from);
}

static void note_layout(const PmlParser *parser, const Opening *opening, const PmlToken *closer)
{
    Opening *outer = closer->new_line ? owner_of(opening->outer, closer) : NULL;
    if (outer && !outer->suspect && indentation_change(parser, opening->token, closer) < 0 &&
        indentation_change(parser, outer->token, closer) <= 0)
        outer->suspect = opening->suspect ? opening->suspect : opening->token;
}

static void report_unclosed(const PmlParser *parser, const Opening *opening, const PmlToken *next)
{
    const PmlToken *token = opening->suspect ? opening->suspect : opening->token;
    PmlDiagnostic *diagnostic = pml_error(parser->source, token, "this `%s` has no closing `%s`",
                                          token->text, opening->closer);
    if (!opening->suspect && next->kind != PML_TOKEN_END)
        pml_note(parser->source, diagnostic, next, "the `%s` must come before this",
                 opening->closer);
}

/* `fi` where an `od` belongs, or the reverse. */
static bool is_wrong_closer(const PmlParser *parser, const Opening *opening, const PmlToken *token)
{
    if (*opening->closer == '}' || !pml_among(token->text, " fi od "))
        return false;
    const Opening *owner = owner_of(opening->outer, token);
    return !owner || (token->new_line && !indentation_change(parser, opening->token, token) &&
                      indentation_change(parser, owner->token, token));
}

void pml_close(PmlParser *parser)
{
    Opening *opening = parser->opening;
    const PmlToken *token = parser->at;
    parser->opening = opening->outer;
    parser->braces -= *opening->closer == '}';
    if (pml_take(parser, opening->closer)) {
        note_layout(parser, opening, token);
    } else if (is_wrong_closer(parser, opening, token)) {
        PmlDiagnostic *diagnostic =
            pml_error(parser->source, token, "`%s` ends with `%s`, not `%s`", opening->token->text,
                      opening->closer, token->text);
        pml_note(parser->source, diagnostic, opening->token, "it starts here");
        pml_advance(parser);
    } else {
        report_unclosed(parser, opening, token);
        parser->gap = true;
    }
}

bool pml_sequence_ends(PmlParser *parser)
{
    for (;; pml_advance(parser), pml_take_separators(parser)) {
        const PmlToken *token = parser->at;
        if (parser->source->halted || token->kind == PML_TOKEN_END || pml_starts_unit(token))
            return true;
        if (!pml_among(token->text, " } :: fi od "))
            return false;
        if (owner_of(parser->opening, token) || is_wrong_closer(parser, parser->opening, token))
            return true;
        if (parser->quiet)
            continue;
        parser->quiet = true;
        if (pml_is(token, "::"))
            pml_error(
                parser->source, token,
                "`::` starts an option, which must stand between `if` and `fi` or `do` and `od`");
        else
            pml_error(parser->source, token, "this `%s` has no `%s` before it", token->text,
                      pml_is(token, "fi") ? "if" : "do");
    }
}

const PmlToken *pml_pass_braces(PmlParser *parser)
{
    if (!pml_sees(parser, "{")) {
        pml_expected(parser, "`{`");
        return NULL;
    }
    const PmlToken *token = parser->at;
    for (; token->kind != PML_TOKEN_END && !pml_starts_unit(token); token++) {
        if (pml_is(token, "{"))
            open_at(parser, pml_new(parser->source, Opening, 0), token);
        if (!pml_is(token, "}"))
            continue;
        note_layout(parser, parser->opening, token);
        parser->opening = parser->opening->outer;
        if (!parser->opening) {
            parser->at = token;
            return pml_advance(parser);
        }
    }
    report_unclosed(parser, parser->opening, token);
    parser->opening = NULL;
    parser->at = token;
    return NULL;
}
