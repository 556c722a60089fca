/* `parser->height` is that of the tree which was read last. */
#include "promela/syntax/parser.h"

#include "promela/text/operator.h"

#define FUNCTIONS " len empty nempty full nfull enabled pc_value get_priority "
#define BUILT_INS " _ _last _nr_pr _p _pid _priority timeout np_ "

static PmlExpr *node(PmlParser *parser, PmlExprKind kind, const char *op, const PmlToken *first)
{
    return pml_expr_new(parser->source, kind, op, first, first, NULL);
}

static PmlExpr *finish(const PmlParser *parser, PmlExpr *expr)
{
    expr->last = MAX(parser->at - 1, expr->first);
    return expr;
}

static PmlExpr *nothing(PmlParser *parser)
{
    return pml_reference_new(parser->source, pml_stand_in(parser, parser->at), parser->at);
}

static void add_operand(PmlParser *parser, PmlExprs *into, PmlExpr *(*parse)(PmlParser *))
{
    int height = parser->height;
    pml_push(parser->source, *into, parse(parser));
    parser->height = MAX(height, parser->height + 1);
}

/* Whether `[expression]` followed. */
static bool add_index(PmlParser *parser, PmlExpr *expr)
{
    if (!pml_sees(parser, "["))
        return false;
    const PmlToken *open = pml_advance(parser);
    add_operand(parser, &expr->operands, pml_parse_expression);
    pml_expect_closer(parser, open);
    return true;
}

void pml_parse_list(PmlParser *parser, PmlExprs *into)
{
    do
        add_operand(parser, into, pml_parse_expression);
    while (pml_take(parser, ","));
}

static PmlExpr *parse_number(PmlParser *parser)
{
    const PmlToken *token = pml_advance(parser);
    char *rest;
    guint64 value = g_ascii_strtoull(token->text, &rest, 10);
    if (*rest && g_ascii_tolower(*rest) == 'x')
        pml_error(parser->source, token, "numbers are decimal; write %" G_GUINT64_FORMAT,
                  g_ascii_strtoull(token->text, NULL, 16));
    else if (*rest)
        pml_error(parser->source, token,
                  "`%.40s` is no number, and a name cannot start with a digit", token->text);
    else if (value > (guint64)G_MAXINT32 + pml_is(token - 1, "-"))
        pml_warn(parser->source, token, "%.40s does not fit an int, and becomes %d", token->text,
                 (int)value);
    return pml_number_new(parser->source, (int)value, token);
}

/* NULL if no constant stands here. */
static PmlExpr *parse_constant(PmlParser *parser)
{
    const PmlToken *token = parser->at;
    if (pml_sees_kind(parser, PML_TOKEN_NUMBER))
        return parse_number(parser);
    if (pml_sees_kind(parser, PML_TOKEN_CHARACTER))
        return pml_number_new(parser->source, pml_character_code(token->text), pml_advance(parser));
    if (pml_sees_among(parser, " true false skip "))
        return pml_number_new(parser->source, !pml_is(token, "false"), pml_advance(parser));
    const PmlConstant *constant =
        pml_sees_name(parser) && pml_symbol(token) ? pml_symbol(token)->constant : NULL;
    PmlExpr *expr =
        constant ? pml_number_new(parser->source, constant->value, pml_advance(parser)) : NULL;
    if (expr)
        expr->constant = constant;
    return expr;
}

static PmlVariable *resolve(PmlParser *parser, const PmlToken *name)
{
    const PmlSymbol *symbol = pml_symbol(name);
    if (!symbol)
        return pml_unknown(parser, name);
    if (symbol->variable)
        return symbol->variable;
    if (symbol->definition)
        pml_fail(parser, name,
                 "the inline %s gives no value here; call it as a statement of its own",
                 name->text);
    else if (symbol->process)
        pml_fail(parser, name, "`%s` is a proctype; start it with `run %s(...)`", name->text,
                 name->text);
    else
        pml_fail(parser, name, "`%s` is %s, not a variable", name->text,
                 symbol->record ? "a type" : "an mtype name");
    return pml_stand_in(parser, name);
}

PmlExpr *pml_parse_reference(PmlParser *parser)
{
    const PmlToken *first = parser->at;
    parser->height = 0;
    if (pml_sees_among(parser, BUILT_INS) && !pml_symbol(first))
        return node(parser, PML_BUILT_IN, first->text, pml_advance(parser));
    if (!pml_sees_name(parser)) {
        pml_expected(parser, "a variable");
        return nothing(parser);
    }
    pml_advance(parser);
    PmlExpr *expr = pml_reference_new(parser->source, resolve(parser, first), first);
    add_index(parser, expr);
    for (const PmlToken *name; finish(parser, expr) && pml_take(parser, ".") &&
                               (name = pml_expect_name(parser, "a field"));) {
        PmlVariable *field = pml_find_field(parser, expr->variable, name);
        expr = pml_expr_new(parser->source, PML_FIELD, NULL, first, name, expr, NULL);
        expr->variable = field;
        if (++parser->height > PML_MAX_OPERATORS)
            pml_halt(parser->source, name, "nested deeper than the limit of %d", PML_MAX_OPERATORS);
        add_index(parser, expr);
    }
    return expr;
}

static PmlExpr *parse_function(PmlParser *parser)
{
    PmlExpr *expr = node(parser, PML_FUNCTION, parser->at->text, parser->at);
    const PmlToken *open = pml_advance(parser) + 1;
    if (!pml_take(parser, "("))
        pml_fail(parser, expr->first,
                 "`%s` is a reserved word of Promela, for the function `%s(...)`", expr->op,
                 expr->op);
    add_operand(parser, &expr->operands, pml_parse_expression);
    pml_expect_closer(parser, open);
    return finish(parser, expr);
}

static PmlExpr *parse_field_pattern(PmlParser *parser)
{
    const PmlToken *first = parser->at;
    if (pml_sees(parser, "eval"))
        return parse_function(parser);
    bool negative = pml_take(parser, "-");
    PmlExpr *expr = parse_constant(parser);
    if (expr && negative) {
        expr = finish(parser, pml_number_new(parser->source, (int)(0U - expr->value), first));
    } else if (!expr && (negative || !pml_sees_kind(parser, PML_TOKEN_NAME))) {
        pml_expected(parser, "a variable, a constant, `_` or `eval(...)`");
        expr = nothing(parser);
    }
    expr = expr ? expr : pml_parse_reference(parser);
    if (pml_sees_among(parser, " + - * / % == != "))
        pml_fail(parser, first,
                 "a receive takes variables and constants; to wait for the value of an "
                 "expression, write `eval(...)` around it");
    return expr;
}

/* `a(b, c)` is another way to write `a, b, c`. */
void pml_parse_pattern(PmlParser *parser, PmlExprs *into)
{
    pml_descend(parser);
    do {
        if (!pml_sees(parser, "("))
            add_operand(parser, into, parse_field_pattern);
        if (pml_sees(parser, "(")) {
            const PmlToken *open = pml_advance(parser);
            pml_parse_pattern(parser, into);
            pml_expect_closer(parser, open);
        }
    } while (pml_take(parser, ","));
    parser->depth--;
}

static PmlExpr *parse_poll(PmlParser *parser, PmlExpr *channel)
{
    const char *sign = pml_advance(parser)->text;
    PmlExpr *expr =
        pml_expr_new(parser->source, PML_POLL, sign, channel->first, NULL, channel, NULL);
    const PmlToken *open = pml_advance(parser);
    parser->height++;
    pml_parse_pattern(parser, &expr->operands);
    pml_expect_closer(parser, open);
    return finish(parser, expr);
}

int pml_parse_priority(PmlParser *parser)
{
    if (!pml_take(parser, "priority"))
        return 0;
    const PmlExpr *number = parse_constant(parser);
    if (!number)
        pml_expected(parser, "a priority from 1 to 255");
    else if (number->value < 1 || number->value > 255)
        pml_error(parser->source, number->first, "a priority is from 1 to 255");
    return number ? number->value : 0;
}

static PmlExpr *parse_run(PmlParser *parser)
{
    PmlExpr *expr = node(parser, PML_RUN, NULL, pml_advance(parser));
    if (!pml_expect_name(parser, "a proctype"))
        return nothing(parser);
    pml_push(parser->source, parser->runs, expr);
    parser->gap = false;
    const PmlToken *open = parser->at;
    if (pml_expect(parser, "(", "for the arguments, as in `run P()`") && !pml_sees(parser, ")"))
        pml_parse_list(parser, &expr->operands);
    pml_expect_closer(parser, open);
    expr->value = pml_parse_priority(parser);
    return finish(parser, expr);
}

static PmlExpr *parse_remote(PmlParser *parser)
{
    PmlExpr *expr = node(parser, PML_AT, NULL, pml_advance(parser));
    expr->process = pml_symbol(expr->first)->process;
    bool has_pid = add_index(parser, expr), at_label = pml_take(parser, "@");
    if (!at_label && !pml_take(parser, ":"))
        pml_expected(parser, "`@label` or `:variable`");
    const PmlToken *name = pml_expect_name(parser, at_label ? "a label" : "a variable");
    if (!name)
        return nothing(parser);
    if (at_label) {
        expr->op = name->text;
        pml_check_remote_label(parser, expr->process, name);
    } else {
        expr->kind = PML_REMOTE;
        expr->value = has_pid;
        expr->variable = pml_find_remote(parser, expr->process, name);
        add_index(parser, expr);
    }
    return finish(parser, expr);
}

/* Without one, what follows the `->` is more likely statements than a value. */
static bool has_colon_ahead(PmlParser *parser)
{
    int depth = 0;
    for (const PmlToken *token = parser->at; token->kind != PML_TOKEN_END && depth >= 0; token++) {
        if (!depth && pml_is(token, ":"))
            return true;
        if (pml_among(token->text, " ; :: { } ") || !pml_charge(parser->source, 0))
            break;
        depth += pml_is(token, "(") - pml_is(token, ")");
    }
    return false;
}

/* The parentheses become a part of the expression's text. */
static PmlExpr *parse_enclosed(PmlParser *parser)
{
    const PmlToken *open = pml_advance(parser);
    PmlExpr *expr = pml_parse_expression(parser);
    if (pml_sees(parser, "->")) {
        const PmlToken *arrow = pml_advance(parser);
        expr = pml_expr_new(parser->source, PML_CONDITIONAL, NULL, open, NULL, expr, NULL);
        parser->height++;
        bool echo = parser->quiet, has_colon = has_colon_ahead(parser);
        parser->quiet |= !has_colon;
        add_operand(parser, &expr->operands, pml_parse_expression);
        parser->quiet = has_colon ? parser->quiet : echo;
        if (has_colon && !pml_sees(parser, ":"))
            pml_expected(parser, "`:`");
        if (!pml_take(parser, ":") && !has_colon) {
            bool implication = pml_sees(parser, ")");
            parser->lost = false;
            pml_fail(parser, implication ? arrow : open,
                     implication ? "outside a formula `->` is no implication: write `!(a) || b`; "
                                   "a choice of values is `(c -> a : b)`"
                                 : "this `(` is not closed before the `->`; add its `)`");
        }
        add_operand(parser, &expr->operands, pml_parse_expression);
    }
    pml_expect_closer(parser, open);
    if (expr->kind != PML_RUN)
        expr->first = open;
    return finish(parser, expr);
}

static PmlExpr *parse_primary(PmlParser *parser)
{
    const PmlToken *token = parser->at;
    PmlExpr *expr = parse_constant(parser);
    if (expr)
        return expr;
    if (pml_sees_name(parser) && pml_symbol(token) && pml_symbol(token)->process &&
        pml_among(token[1].text, " [ @ : "))
        return parse_remote(parser);
    if (pml_sees_name(parser) || pml_sees_among(parser, BUILT_INS)) {
        expr = pml_parse_reference(parser);
        return pml_sees_among(parser, " ? ?? ") && pml_is(parser->at + 1, "[")
                   ? parse_poll(parser, expr)
                   : expr;
    }
    if (pml_sees(parser, "("))
        return parse_enclosed(parser);
    if (pml_sees_among(parser, FUNCTIONS))
        return parse_function(parser);
    if (pml_sees(parser, "run"))
        return parse_run(parser);
    if (pml_sees(parser, "c_expr") && token[1].kind == PML_TOKEN_C) {
        pml_advance(parser);
        return finish(parser, node(parser, PML_C_EXPRESSION, pml_advance(parser)->text, token));
    }
    if (pml_sees(parser, "eval"))
        pml_fail(
            parser, token,
            "`eval` belongs in a receive, as in `c?eval(x)`; here, write the expression alone");
    else if (pml_sees_kind(parser, PML_TOKEN_NAME) && !token->new_line &&
             pml_binding(token[1].text))
        pml_fail(parser, token, "`%s` is a reserved word of Promela, not a value", token->text);
    else
        pml_expected(parser, "a value");
    return nothing(parser);
}

static PmlExpr *parse_unary(PmlParser *parser)
{
    PmlExpr *expr;
    pml_descend(parser);
    parser->height = 0;
    if (pml_sees_among(parser, " ! ~ - ")) {
        expr = node(parser, PML_UNARY, parser->at->text, parser->at);
        pml_advance(parser);
        add_operand(parser, &expr->operands, parse_unary);
        finish(parser, expr);
    } else {
        expr = parse_primary(parser);
    }
    parser->depth--;
    return expr;
}

static PmlExpr *parse_binary(PmlParser *parser, int loosest)
{
    PmlExpr *expr = parse_unary(parser);
    while (pml_sees_kind(parser, PML_TOKEN_SIGN) && pml_binding(parser->at->text) >= loosest) {
        const PmlToken *sign = pml_advance(parser);
        int height = parser->height;
        PmlExpr *right = parse_binary(parser, pml_binding(sign->text) + 1);
        expr = pml_expr_new(parser->source, PML_BINARY, sign->text, expr->first, right->last, expr,
                            right, NULL);
        parser->height = MAX(height, parser->height) + 1;
        if (parser->height > PML_MAX_OPERATORS)
            pml_halt(parser->source, sign,
                     "this expression is longer than the limit of %d operators", PML_MAX_OPERATORS);
    }
    return expr;
}

PmlExpr *pml_parse_expression(PmlParser *parser)
{
    return parse_binary(parser, 1);
}
