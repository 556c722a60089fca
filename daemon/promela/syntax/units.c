/* The top level of a model. */
#include "promela/syntax/parser.h"

#include "promela/text/place.h"

#define MOST_PROCESSES 255

#define MOST_BLOCKS 1000 /* each is a test, which reads the whole model */

static PmlProcess *start_process(PmlParser *parser, PmlProcessKind kind, const PmlToken *token,
                                 const char *name)
{
    PmlProcess *process = pml_new(parser->source, PmlProcess, .kind = kind, .name = name,
                                  .token = token, .close = token);
    if (kind != PML_NEVER) {
        pml_push(parser->source, parser->model->processes, process);
        pml_push(parser->source, parser->model->units,
                 pml_new(parser->source, PmlUnit, .process = process));
    }
    parser->process = process;
    pml_enter_scope(parser);
    return process;
}

static PmlProcess *finish_process(PmlParser *parser)
{
    PmlProcess *process = parser->process;
    if (pml_sees(parser, ";") && pml_is(parser->at + 1, "{"))
        pml_error(parser->source, pml_advance(parser),
                  "remove this `;`: the body follows the head directly");
    while (parser->lost && parser->at->kind != PML_TOKEN_END && !pml_is(parser->at, "{") &&
           !pml_starts_unit(parser->at))
        parser->at++;
    parser->lost &= !pml_is(parser->at, "{");
    parser->parentheses = 0;
    parser->in_sequence = true;
    process->close = pml_parse_braces(parser, &process->body);
    parser->in_sequence = parser->late = false;
    pml_resolve_jumps(parser);
    pml_leave_scope(parser);
    parser->process = NULL;
    return process;
}

static void parse_parameters(PmlParser *parser, PmlProcess *process)
{
    const PmlToken *open = parser->at;
    if (!pml_expect(parser, "(", "for the parameters, as in `proctype P() { ... }`,"))
        return;
    while (!pml_sees(parser, ")") && !parser->lost) {
        pml_parse_declaration(parser, &process->variables);
        if (!pml_take(parser, ";"))
            break;
    }
    pml_expect_closer(parser, open);
    pml_each (parameter, process->variables)
        if (parameter->length)
            pml_error(parser->source, parameter->token,
                      "a parameter cannot be an array; make it global");
}

static void parse_proctype(PmlParser *parser)
{
    int instances = pml_take(parser, "active");
    if (instances && pml_sees(parser, "["))
        instances = pml_parse_size(parser, "the number of processes", 0, MOST_PROCESSES);
    bool deterministic = pml_take(parser, "D_proctype");
    if (!deterministic && !pml_take(parser, "proctype")) {
        pml_fail(parser, parser->at,
                 "expected `proctype` after `active`, as in `active [2] proctype P() { ... }`");
        return;
    }
    const PmlToken *name = pml_expect_name(parser, "a proctype");
    if (!name)
        return;
    pml_declare(parser, name, (PmlSymbol){0});
    PmlSymbol *symbol = pml_symbol(name);
    PmlProcess *process = symbol->process = start_process(parser, PML_PROCTYPE, name, name->text);
    process->instances = instances;
    process->deterministic = deterministic;
    parse_parameters(parser, process);
    process->priority = pml_parse_priority(parser);
    if (pml_take(parser, "provided")) {
        if (!pml_sees(parser, "("))
            pml_expected(parser, "a condition in parentheses");
        process->provided = pml_parse_expression(parser);
    }
    finish_process(parser);
}

/* `init`, `trace` or `notrace`, of which a model has one at most. */
static void parse_unnamed(PmlParser *parser)
{
    const PmlToken *keyword = pml_advance(parser);
    PmlProcessKind kind = pml_is(keyword, "init") ? PML_INIT : PML_TRACE;
    pml_each (other, parser->model->processes)
        if (other->kind == kind && !parser->source->halted)
            pml_note(parser->source,
                     pml_error(parser->source, keyword,
                               "a model has one `%s` at most; join the two", keyword->text),
                     other->token, "the other is here");
    PmlProcess *process = start_process(parser, kind, keyword, keyword->text);
    process->instances = kind == PML_INIT;
    process->priority = pml_parse_priority(parser);
    if (pml_sees(parser, "("))
        pml_fail(parser, parser->at, "`%s` has no parameters; write `%s { ... }`", keyword->text,
                 keyword->text);
    finish_process(parser);
}

PmlProcess *pml_parse_claim(PmlParser *parser, const PmlToken *keyword, const char *name)
{
    start_process(parser, PML_NEVER, keyword, name);
    return finish_process(parser);
}

static void parse_block(PmlParser *parser, unsigned *ltl_count, unsigned *never_count)
{
    PmlBlock *block = pml_new(parser->source, PmlBlock, .is_never = pml_sees(parser, "never"),
                              .first = parser->at);
    pml_advance(parser);
    const PmlToken *name = pml_sees_kind(parser, PML_TOKEN_NAME) ? pml_advance(parser) : NULL;
    g_autofree char *numbered =
        g_strdup_printf("%s_%u", block->first->text, block->is_never ? *never_count : *ltl_count);
    *ltl_count += !block->is_never && !name;
    *never_count += block->is_never;
    block->name = name ? name->text : pml_keep(parser->source, numbered, strlen(numbered));
    block->open = parser->at;
    if (!pml_sees(parser, "{"))
        pml_fail(parser, parser->at, "write this as `%s NAME { ... }`, where NAME is one word",
                 block->first->text);
    block->close = pml_pass_braces(parser);
    if (block->close)
        pml_push(parser->source, parser->model->blocks, block);
    if (parser->model->blocks.count > MOST_BLOCKS)
        pml_halt(parser->source, block->first,
                 "more ltl blocks and never claims than the limit of %d; split the model's "
                 "properties among files",
                 MOST_BLOCKS);
}

static void parse_c(PmlParser *parser)
{
    const PmlToken *keyword = pml_advance(parser);
    g_autoptr(GString) text = g_string_new(keyword->text);
    while (pml_sees_kind(parser, PML_TOKEN_STRING) || pml_sees_kind(parser, PML_TOKEN_C))
        g_string_append_printf(text, " %s", pml_advance(parser)->text);
    if (parser->at == keyword + 1)
        pml_expected(parser, "the C text");
    pml_push(parser->source, parser->model->units,
             pml_new(parser->source, PmlUnit, .c = pml_keep(parser->source, text->str, text->len)));
}

static void parse_globals(PmlParser *parser)
{
    PmlVariables variables = {0};
    pml_parse_declaration(parser, &variables);
    pml_each (variable, variables)
        pml_push(parser->source, parser->model->units,
                 pml_new(parser->source, PmlUnit, .variable = variable));
}

static void report_stranger(PmlParser *parser)
{
    const PmlToken *token = parser->at;
    g_autofree char *advice = pml_advise(token);
    bool is_statement =
        (pml_symbol(token) && !token[1].new_line) ||
        pml_among(token->text,
                  " if do for atomic d_step assert printf run goto skip select :: fi od ");
    if (pml_is(token, "}"))
        pml_fail(parser, token,
                 "this `}` closes nothing; remove it, or look above for a missing `{` or a `}` too "
                 "many");
    else if (is_statement)
        pml_fail(parser, token,
                 "statements belong in a process, such as `init { ... }`; if this one is meant to "
                 "be in the process above, that has a `}` too many");
    else if (advice)
        pml_fail(parser, token, "%s", advice);
    else if (pml_sees_name(parser) && !pml_symbol(token))
        pml_unknown(parser, pml_advance(parser));
    else
        pml_expected(parser, "a declaration, `proctype`, `init`, `inline` or `ltl`");
    parser->lost = parser->quiet = true;
}

static void recover(PmlParser *parser, const PmlToken *start)
{
    parser->lost = parser->gap = false;
    parser->parentheses = 0;
    for (int depth = 0; parser->at->kind != PML_TOKEN_END; parser->at++) {
        const PmlToken *token = parser->at;
        bool declares = depth <= 0 && pml_sees_declaration(parser) &&
                        (pml_is(token - 1, ";") || token->new_line) &&
                        !pml_indentation(parser->source, token);
        if (token != start && (pml_starts_unit(token) || declares))
            break;
        depth += pml_is(token, "{") - pml_is(token, "}");
    }
    parser->quiet = false;
    pml_forgive(parser, start);
}

void pml_parse_units(PmlParser *parser)
{
    unsigned ltl_count = 0, never_count = 0;
    for (pml_take_separators(parser); parser->at->kind != PML_TOKEN_END && !parser->source->halted;
         pml_take_separators(parser)) {
        const PmlToken *start = parser->at;
        if (pml_sees_declaration(parser))
            parse_globals(parser);
        else if (pml_sees_among(parser, " active proctype D_proctype "))
            parse_proctype(parser);
        else if (pml_sees_among(parser, " init trace notrace "))
            parse_unnamed(parser);
        else if (pml_sees_among(parser, " ltl never "))
            parse_block(parser, &ltl_count, &never_count);
        else if (pml_sees(parser, "typedef"))
            pml_parse_record(parser);
        else if (pml_sees(parser, "inline"))
            pml_parse_inline(parser);
        else if (pml_sees_among(parser, " c_code c_decl c_state c_track "))
            parse_c(parser);
        else
            report_stranger(parser);
        if (parser->lost)
            recover(parser, start);
    }
}
