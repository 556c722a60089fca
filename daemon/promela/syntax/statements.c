/* Sequences, and the statements that hold them. */
#include "promela/syntax/parser.h"

#include "promela/analysis/values.h"
#include "promela/text/place.h"

static void parse_sequence(PmlParser *parser, PmlSequence *into);
static PmlStmt *parse_statement(PmlParser *parser);

PmlStmt *pml_stmt_new(PmlParser *parser, PmlStmtKind kind, const PmlToken *first)
{
    return pml_new(parser->source, PmlStmt, .kind = kind, .first = first, .last = first);
}

PmlSequence *pml_add_branch(PmlParser *parser, PmlStmt *stmt)
{
    PmlSequence *branch = pml_new(parser->source, PmlSequence, 0);
    pml_push(parser->source, stmt->branches, branch);
    return branch;
}

static PmlStmt *skip_at(PmlParser *parser, const PmlToken *token)
{
    PmlStmt *stmt = pml_stmt_new(parser, PML_CONDITION, token);
    pml_push(parser->source, stmt->operands, pml_number_new(parser->source, 1, token));
    return stmt;
}

const PmlToken *pml_parse_braces(PmlParser *parser, PmlSequence *into)
{
    if (!pml_sees(parser, "{")) {
        pml_expected(parser, "`{`");
        pml_push(parser->source, *into, skip_at(parser, parser->at));
        return parser->at;
    }
    Opening opening;
    pml_open(parser, &opening);
    pml_enter_scope(parser);
    parse_sequence(parser, into);
    const PmlToken *close = parser->at;
    pml_leave_scope(parser);
    pml_close(parser);
    return close;
}

static PmlStmt *parse_block(PmlParser *parser, PmlStmtKind kind)
{
    PmlStmt *stmt =
        pml_stmt_new(parser, kind, kind == PML_BLOCK ? parser->at : pml_advance(parser));
    pml_parse_braces(parser, pml_add_branch(parser, stmt));
    return stmt;
}

static bool has_closer(const PmlToken *keyword)
{
    const PmlToken *token = keyword + 1;
    while (token->kind != PML_TOKEN_END && !pml_among(token->text, " { } if do fi od :: "))
        token++;
    return pml_among(token->text, " fi od :: if do ");
}

/* `if (x > 0) { ... } else { ... }` and `do { ... } while (x)`. */
static void parse_choice_of_c(PmlParser *parser, PmlStmt *stmt)
{
    bool is_if = pml_is(pml_advance(parser), "if");
    const PmlToken *first = parser->at;
    const PmlExpr *condition = is_if ? pml_parse_expression(parser) : NULL;
    g_autofree char *text = condition && !parser->lost
                                ? pml_quote(parser->source, first, condition->last)
                                : g_strdup("condition");
    pml_fail(parser, stmt->first,
             is_if ? "`if` lists its options after `::`, and ends with `fi`: write `if :: %.60s -> "
                     "... :: else -> skip fi`"
                   : "`do` lists its options after `::`, and ends with `od`: write `do :: %.60s -> "
                     "... :: else -> break od`",
             text);
    if (!pml_is(parser->at, "{"))
        return;
    parser->lost = parser->gap = false;
    pml_parse_braces(parser, pml_add_branch(parser, stmt));
    if (pml_among(parser->at->text, " else while "))
        parser->lost = parser->quiet = true;
}

static bool sees_single_colon(const PmlParser *parser)
{
    return !parser->lost && pml_is(parser->at, ":") && parser->opening &&
           *parser->opening->closer != '}' &&
           (parser->at->new_line || parser->at == parser->opening->token + 1);
}

static bool take_option_sign(PmlParser *parser)
{
    if (!sees_single_colon(parser))
        return pml_take(parser, "::");
    pml_error(parser->source, pml_advance(parser), "an option starts with two colons: `::`");
    pml_take(parser, ":");
    return true;
}

static PmlStmt *parse_choice(PmlParser *parser)
{
    PmlStmt *stmt = pml_stmt_new(parser, pml_sees(parser, "if") ? PML_IF : PML_DO, parser->at);
    if (!pml_among(parser->at[1].text, " :: : ") && !has_closer(parser->at)) {
        parse_choice_of_c(parser, stmt);
        return stmt;
    }
    Opening opening;
    pml_open(parser, &opening);
    if (!take_option_sign(parser)) {
        pml_error(parser->source, parser->at,
                  "each option starts with `::`, as in `%s :: x > 0 -> ... :: else -> ... %s`",
                  stmt->first->text, opening.closer);
        parser->quiet = true;
    }
    do
        parse_sequence(parser, pml_add_branch(parser, stmt));
    while (take_option_sign(parser));
    pml_close(parser);
    return stmt;
}

static void parse_range(PmlParser *parser, PmlStmt *stmt)
{
    pml_push(parser->source, stmt->operands, pml_parse_expression(parser));
    pml_expect(parser, "..", "between the bounds, as in `i : 0 .. 3`,");
    pml_push(parser->source, stmt->operands, pml_parse_expression(parser));
}

static void parse_container(PmlParser *parser, PmlStmt *stmt)
{
    PmlExpr *container = pml_parse_reference(parser);
    const PmlType *counter = pml_type(pml_operand(stmt, 0)), *type = pml_type(container);
    if (counter && counter->record) {
        stmt->kind = PML_FOR_CHANNEL;
        pml_push(parser->source, stmt->operands, container);
        return;
    }
    int length = type ? container->variable->length : 0;
    if (!length && !(type && container->variable->unknown))
        pml_error(parser->source, container->first,
                  "`in` needs an array, or a structure and a channel of such structures");
    pml_push(parser->source, stmt->operands, pml_number_new(parser->source, 0, container->first));
    pml_push(parser->source, stmt->operands,
             pml_number_new(parser->source, MAX(length - 1, 0), container->first));
}

/* `for (i : 0 .. 3) { ... }`, `for (i in a) { ... }` and `select(i : 0 .. 3)` */
static PmlStmt *parse_counting(PmlParser *parser)
{
    bool is_for = pml_sees(parser, "for");
    PmlStmt *stmt = pml_stmt_new(parser, is_for ? PML_FOR : PML_SELECT, pml_advance(parser));
    const PmlToken *open = parser->at;
    if (!pml_take(parser, "(") || pml_sees_declaration(parser) || pml_is(parser->at + 1, "=")) {
        pml_fail(parser, stmt->first,
                 is_for ? "declare the counter above, and write `for (i : 0 .. N - 1) { ... }`"
                        : "declare the variable above, and write `select(x : 1 .. 6)`");
        while (is_for && parser->at->kind != PML_TOKEN_END && !parser->at->new_line &&
               !pml_is(parser->at, "{"))
            parser->at++;
        return stmt;
    }
    pml_push(parser->source, stmt->operands, pml_parse_reference(parser));
    if (is_for && pml_take(parser, "in"))
        parse_container(parser, stmt);
    else if (pml_expect(parser, ":", "and the bounds, as in `i : 0 .. 3`,"))
        parse_range(parser, stmt);
    stmt->last = parser->at;
    pml_expect_closer(parser, open);
    if (is_for && !parser->lost) {
        pml_take_separators(parser);
        pml_parse_braces(parser, pml_add_branch(parser, stmt));
    }
    return stmt;
}

static bool sees_label(const PmlParser *parser)
{
    if (!pml_sees_name(parser) || !pml_is(parser->at + 1, ":") || parser->at[1].new_line ||
        pml_is(parser->at + 2, "="))
        return false;
    return !pml_symbol(parser->at) || !pml_symbol(parser->at)->process;
}

static PmlStmt *parse_labelled(PmlParser *parser)
{
    PmlLabels labels = {0};
    const PmlToken *first = parser->at;
    for (; sees_label(parser); pml_advance(parser)) {
        PmlLabel *label = pml_add_label(parser, pml_advance(parser));
        pml_push(parser->source, labels, label);
        parser->gap = false;
    }
    if (pml_sees_declaration(parser) || pml_sees_among(parser, " xr xs "))
        pml_fail(parser, first,
                 "a label marks a statement, and a declaration is none; move the label below it");
    bool alone = pml_sees_among(parser, " ; -> } :: fi od ") || parser->lost;
    PmlStmt *stmt = alone ? skip_at(parser, first) : parse_statement(parser);
    stmt->labels = labels;
    return stmt;
}

static PmlStmt *parse_statement(PmlParser *parser)
{
    parser->late = true;
    pml_descend(parser);
    PmlStmt *stmt = sees_label(parser)                       ? parse_labelled(parser)
                    : pml_sees_among(parser, " if do ")      ? parse_choice(parser)
                    : pml_sees_among(parser, " for select ") ? parse_counting(parser)
                    : pml_sees(parser, "atomic")             ? parse_block(parser, PML_ATOMIC)
                    : pml_sees(parser, "d_step")             ? parse_block(parser, PML_D_STEP)
                    : pml_sees(parser, "{")                  ? parse_block(parser, PML_BLOCK)
                                                             : pml_parse_simple(parser);
    parser->depth--;
    if (!parser->lost)
        return stmt;
    /* The rest of the tree is checked too, so no half of a statement may stay in it. */
    PmlStmt *stand_in = pml_stmt_new(parser, PML_CONDITION, stmt->first);
    pml_push(parser->source, stand_in->operands,
             pml_reference_new(parser->source, pml_stand_in(parser, stmt->first), stmt->first));
    return stand_in;
}

static PmlStmt *parse_unless(PmlParser *parser, PmlStmt *main_part)
{
    PmlStmt *stmt = pml_stmt_new(parser, PML_UNLESS, pml_advance(parser));
    if (main_part->kind >= PML_BLOCK && main_part->kind <= PML_D_STEP) {
        stmt->labels = main_part->labels;
        main_part->labels = (PmlLabels){0};
    }
    PmlSequence *branch = pml_add_branch(parser, stmt);
    pml_push(parser->source, *branch, main_part);
    branch = pml_add_branch(parser, stmt);
    pml_push(parser->source, *branch, parse_statement(parser));
    return stmt;
}

static void parse_local_declaration(PmlParser *parser, PmlSequence *into)
{
    PmlVariables *variables = &parser->process->variables;
    const PmlToken *first = parser->at;
    unsigned known = variables->count;
    pml_parse_declaration(parser, variables);
    for (unsigned i = known; i < variables->count && parser->late; i++) {
        PmlVariable *variable = variables->at[i];
        PmlStmt *stmt = pml_stmt_new(parser, PML_DECLARE, i == known ? first : variable->token);
        stmt->last = i + 1 < variables->count ? variables->at[i + 1]->token - 2
                                              : MAX(parser->at - 1, stmt->first);
        pml_push(parser->source, stmt->operands,
                 pml_reference_new(parser->source, variable, variable->token));
        pml_push(parser->source, *into, stmt);
    }
}

static void parse_exclusive_use(PmlParser *parser)
{
    PmlProcess *process = parser->process;
    PmlExprs *channels =
        pml_is(pml_advance(parser), "xr") ? &process->receives_alone : &process->sends_alone;
    do
        pml_push(parser->source, *channels, pml_parse_reference(parser));
    while (pml_take(parser, ","));
}

static void parse_step(PmlParser *parser, PmlSequence *into)
{
    if (pml_sees_declaration(parser)) {
        parse_local_declaration(parser, into);
    } else if (pml_sees_among(parser, " xr xs ")) {
        parse_exclusive_use(parser);
    } else if (pml_sees(parser, "unless")) {
        pml_fail(
            parser, parser->at,
            "`unless` follows one statement on the same line, or a `}`: `{ ... } unless { ... }`");
    } else {
        PmlStmt *stmt = parse_statement(parser);
        stmt = pml_sees(parser, "unless") ? parse_unless(parser, stmt) : stmt;
        stmt->arrow = pml_is(parser->at, "->");
        pml_push(parser->source, *into, stmt);
    }
}

static void report_missing_separator(PmlParser *parser)
{
    const PmlToken *token = parser->at;
    g_autofree char *advice = pml_advise(token);
    if (advice)
        pml_fail(parser, token, "%s", advice);
    else if (pml_among(token->text, " ) ] "))
        pml_fail(parser, token, "this `%s` closes nothing; remove it, or add its `%s`", token->text,
                 pml_is(token, ")") ? "(" : "[");
    else if (pml_is(token, ","))
        pml_fail(parser, token, "statements are separated by `;`, not by commas");
    else if (pml_is(token, "{"))
        pml_fail(parser, token, "expected `->` or `;` before `{`");
    else
        pml_fail(parser, token, "expected `;` or `->` before `%.40s`, or an operator", token->text);
}

static void parse_sequence(PmlParser *parser, PmlSequence *into)
{
    const PmlToken *opener = parser->at - 1;
    if (pml_sees_among(parser, " ; -> ")) {
        pml_error(
            parser->source, parser->at,
            "`%s` follows a statement, and there is none before it; remove it, or write `true %s`",
            parser->at->text, parser->at->text);
        pml_take_separators(parser);
    }
    bool empty = true;
    for (; !pml_sequence_ends(parser) && !sees_single_colon(parser); empty = false) {
        const PmlToken *start = parser->at;
        bool may_declare =
            pml_sees_declaration(parser) ||
            (pml_sees_name(parser) && !pml_symbol(start) && start[1].kind == PML_TOKEN_NAME);
        parse_step(parser, into);
        if (!parser->lost && !pml_take_separators(parser) && !pml_sequence_ends(parser))
            report_missing_separator(parser);
        parser->quiet = false;
        if (parser->lost) {
            pml_recover(parser, start);
            pml_forgive(parser, may_declare ? start : parser->at);
        }
        pml_take_separators(parser);
    }
    if (empty && !parser->quiet && pml_among(parser->at->text, " } :: fi od "))
        pml_error(parser->source, opener, "this %s is empty; write `skip` for doing nothing",
                  pml_is(opener, "{") ? "block" : "option");
    if (!into->count && (empty || parser->late))
        pml_push(parser->source, *into, skip_at(parser, opener));
}
