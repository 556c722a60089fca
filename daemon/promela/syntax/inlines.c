/* As in SPIN an inline is text: each call reads its body anew, with the arguments' tokens in place
 * of the parameters, and one that is never called is never read. */
#include "promela/syntax/parser.h"

void pml_parse_inline(PmlParser *parser)
{
    pml_advance(parser);
    const PmlToken *name = pml_expect_name(parser, "an inline"), *open = parser->at;
    PmlInline *definition = pml_new(parser->source, PmlInline, .token = name);
    if (pml_expect(parser, "(", "for the parameters, as in `inline f() { ... }`,") &&
        !pml_sees(parser, ")"))
        do {
            if (pml_sees_declaration(parser) && parser->at[1].kind == PML_TOKEN_NAME)
                pml_error(parser->source, pml_advance(parser),
                          "the parameters of an inline have no types; write the names alone");
            const PmlToken *parameter = pml_expect_name(parser, "a parameter");
            if (!parameter)
                break;
            pml_push(parser->source, definition->parameters, parameter->text);
            /* From here on SPIN lets a process declare that name again. */
            if (pml_symbol(parameter) && pml_symbol(parameter)->variable)
                pml_symbol(parameter)->may_be_hidden = true;
        } while (pml_take(parser, ","));
    if (pml_sees(parser, ";"))
        pml_fail(parser, parser->at, "the parameters of an inline are separated by commas");
    pml_expect_closer(parser, open);
    definition->open = parser->at;
    definition->close = pml_pass_braces(parser);
    if (name)
        pml_declare(parser, name, (PmlSymbol){.definition = definition});
}

/* An array of PmlTokens. */
static GArray *parse_arguments(PmlParser *parser)
{
    GArray *arguments = g_array_new(false, false, sizeof(PmlTokens));
    const PmlToken *open = parser->at;
    if (!pml_expect(parser, "(", "for the arguments of the inline") || pml_take(parser, ")"))
        return arguments;
    PmlTokens argument = {parser->at, parser->at};
    for (int depth = 0;
         !pml_among(argument.end->text, " ; { } :: ") && argument.end->kind != PML_TOKEN_END;
         argument.end++) {
        if (!depth && pml_among(argument.end->text, " , ) ")) {
            g_array_append_val(arguments, argument);
            if (argument.end == argument.first)
                pml_fail(parser, argument.end, "expected an argument before `%s`",
                         argument.end->text);
            if (pml_is(argument.end, ")"))
                break;
            argument.first = argument.end + 1;
        }
        depth += pml_among(argument.end->text, " ( [ ") - pml_among(argument.end->text, " ) ] ");
    }
    parser->at = argument.end;
    pml_expect_closer(parser, open);
    return arguments;
}

static void add_token(PmlParser *parser, GArray *tokens, PmlToken token)
{
    if (pml_count_text(parser->source, &token) && pml_charge(parser->source, sizeof token))
        g_array_append_val(tokens, token);
}

static void add_argument(PmlParser *parser, GArray *tokens, const PmlToken *parameter,
                         PmlTokens argument)
{
    for (const PmlToken *part = argument.first; part < argument.end; part++) {
        PmlToken token = *part;
        token.site = parameter->site;
        token.spaced = part == argument.first ? parameter->spaced : part->spaced;
        token.new_line = part == argument.first && parameter->new_line;
        if (parameter->use_length) {
            token.use = parameter->use;
            token.use_length = parameter->use_length;
        }
        add_token(parser, tokens, token);
    }
}

static PmlTokens expand(PmlParser *parser, const PmlToken *call, const GArray *arguments)
{
    const PmlInline *definition = pml_symbol(call)->definition;
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (guint i = arguments->len; i-- > 0;)
        g_hash_table_insert(values, (char *)definition->parameters.at[i],
                            &g_array_index(arguments, PmlTokens, i));
    GArray *tokens = g_array_new(false, false, sizeof(PmlToken));
    for (const PmlToken *at = definition->open; at <= definition->close && !parser->source->halted;
         at++) {
        const PmlTokens *argument = g_hash_table_lookup(values, at->text);
        PmlToken token = *at;
        token.call = call;
        if (argument)
            add_argument(parser, tokens, at, *argument);
        else
            add_token(parser, tokens, token);
    }
    return pml_keep_tokens(parser->source, tokens, definition->close->spelt);
}

static bool may_call(PmlParser *parser, const PmlToken *name, unsigned given)
{
    const PmlInline *definition = pml_symbol(name)->definition;
    unsigned wanted = definition->parameters.count;
    if (!definition->close)
        parser->quiet = true;
    if (definition->expanding)
        pml_fail(parser, name, "the inline %s calls itself, which has no end; use a `do` loop",
                 name->text);
    else if (given != wanted || !definition->close)
        pml_note(parser->source,
                 pml_fail(parser, name, "%s takes %u argument%s, and this call gives it %u",
                          name->text, wanted, wanted == 1 ? "" : "s", given),
                 definition->token, "it is defined here");
    return !parser->lost;
}

PmlStmt *pml_parse_call(PmlParser *parser, PmlExpr *result)
{
    const PmlToken *name = pml_advance(parser);
    PmlStmt *stmt = pml_stmt_new(parser, PML_BLOCK, name);
    g_autoptr(GArray) arguments = parse_arguments(parser);
    stmt->last = parser->at - 1;
    if (!may_call(parser, name, arguments->len))
        return stmt;
    PmlInline *definition = pml_symbol(name)->definition;
    PmlParser outer = *parser;
    parser->at = expand(parser, name, arguments).first;
    parser->gap = false;
    parser->opening = NULL;
    parser->result = result;
    definition->expanding = true;
    pml_parse_braces(parser, pml_add_branch(parser, stmt));
    definition->expanding = false;
    parser->at = outer.at;
    parser->gap = !pml_is(outer.at, "unless");
    parser->opening = outer.opening;
    parser->result = outer.result;
    return stmt;
}
