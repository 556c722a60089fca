/* Precedence climbing over the tokens. A chain of binary operators is a loop, so only nesting
 * takes stack. */
#include "ltl/parse.h"

#include "ltl/compare.h"
#include "ltl/operator.h"
#include "ltl/pool.h"
#include "ltl/print.h"
#include "ltl/syntax/parser.h"
#include "ltl/syntax/promela.h"
#include "ltl/syntax/words.h"

#include <string.h>

/* A level of nesting may be both an operator and its parentheses. */
#define MAX_DEPTH (2 * LTL_MAX_NESTING + 2)
#define DEFINEDNESS_POLLS 200
#define QUOTE_LIMIT 60

/* An operand, and whether it stood in parentheses. */
typedef struct {
    const Ltl *formula; /* NULL after an error */
    bool enclosed;
} Operand;

bool parser_accept(Parser *parser, char punctuation)
{
    if (parser->token->kind != TOKEN_PUNCTUATION || *parser->token->text != punctuation)
        return false;
    parser->token++;
    return true;
}

const Ltl *parser_expected(Parser *parser, const char *what)
{
    const Token *token = parser->token;
    if (token->kind == TOKEN_END) {
        lexer_fault(parser->error, parser->source, token->offset,
                    "expected %s, but the formula ends", what);
        return NULL;
    }
    g_autofree char *cure =
        token->kind == TOKEN_NAME ? words_cure(parser->pool, token->text) : NULL;
    g_autofree char *shown =
        g_utf8_substring(token->text, 0, MIN(g_utf8_strlen(token->text, -1), QUOTE_LIMIT));
    lexer_fault(parser->error, parser->source, token->offset, "expected %s, but found `%s`%s%s",
                what, shown, cure ? "; " : "", cure ? cure : "");
    return NULL;
}

bool parser_close(Parser *parser, const Token *opening)
{
    char closing = *opening->text == '(' ? ')' : ']';
    if (parser_accept(parser, closing))
        return true;
    g_autofree char *place = lexer_place(parser->source.text, opening->offset);
    g_autofree char *what =
        parser->source.fault_at
            ? g_strdup_printf("an operator or the closing `%c`", closing)
            : g_strdup_printf("an operator or the `%c` that closes the `%s` at %s", closing,
                              opening->text, place);
    return parser_expected(parser, what);
}

static const Ltl *refuse_nesting(Parser *parser)
{
    fault(parser->error, FAULT_LIMIT, "the formula is nested more than %d levels deep",
          LTL_MAX_NESTING);
    return NULL;
}

static Operand extend_chain(Parser *parser, Operand left, Binding loosest);

/* From `([] x) + 1` and the tokens `> 0` that follow, makes `[] (x + 1 > 0)`. NULL where no such
 * move helps. */
static const Ltl *move_inside(Parser *parser, const Ltl *formula)
{
    const Ltl *left = formula->left;
    if (!formula->right || formula->right->temporal || (left->temporal && left->right))
        return NULL;
    if (left->temporal) {
        const Ltl *inside =
            move_inside(parser, ltl_binary(formula->op, left->left, formula->right));
        return inside ? ltl_unary(left->op, inside) : NULL;
    }
    return extend_chain(parser, (Operand){formula, false}, BINDS_BIT_OR).formula;
}

static const Ltl *refuse_temporal_operand(Parser *parser, const Ltl *formula, const Token *sign)
{
    if (!parser->error)
        return NULL; /* nobody reads the advice, as when looking ahead for it */
    Parser ahead = *parser;
    ahead.error = NULL;
    const Ltl *meant = move_inside(&ahead, formula);
    g_autofree char *text = meant ? ltl_print_short(meant, QUOTE_LIMIT) : NULL;
    g_autofree char *cure = meant ? g_strdup_printf("write `%s`", text) : NULL;
    const char *general = "put the whole condition under it, as in `[] (x > 0)`";
    if (formula->op == LTL_BIT_AND || formula->op == LTL_BIT_OR)
        general = "write `&&` for and, `||` for or";
    else if (formula->op == LTL_COMPLEMENT)
        general = "write `!` for negation";
    else if (formula->op == LTL_EQUAL)
        general = "write `<->` for equivalence";
    lexer_fault(parser->error, parser->source, sign->offset,
                "a temporal operator cannot stand under `%s`; %s", operator_symbol(formula->op),
                cure ? cure : general);
    return NULL;
}

static bool polls_spent(void *polls)
{
    return ++*(unsigned *)polls > DEFINEDNESS_POLLS;
}

static bool check_defined(Parser *parser, const Ltl *formula, const Token *sign)
{
    const Ltl *right = formula->right, *zero = ltl_number(parser->pool, 0);
    bool divides = formula->op == LTL_DIVIDE || formula->op == LTL_REMAINDER;
    const Ltl *undefined =
        divides ? ltl_not(right)
                : ltl_binary(LTL_OR, ltl_binary(LTL_LESS, right, zero),
                             ltl_binary(LTL_GREATER, right, ltl_number(parser->pool, 31)));
    LtlBudget budget = {.spent = polls_spent, .data = &parser->polls};
    g_autoptr(LtlLasso) witness = NULL;
    if (!ltl_satisfy(undefined, &budget, &witness, parser->error))
        return false;
    if (!witness)
        return true;
    g_autofree char *text = ltl_print_short(right, QUOTE_LIMIT);
    return lexer_fault(parser->error, parser->source, sign->offset, "%s: `%s` %s %s",
                       divides ? "division by zero" : "undefined shift", text,
                       right->op == LTL_NUMBER ? "is" : "can be",
                       divides ? "0" : "outside 0 to 31");
}

/* Passes a new node on, or refuses it. */
static const Ltl *check_node(Parser *parser, const Ltl *formula, const Token *sign)
{
    if (formula->nesting > LTL_MAX_NESTING)
        return refuse_nesting(parser);
    if (++parser->operators > LTL_MAX_OPERATORS) {
        fault(parser->error, FAULT_LIMIT, "the formula has more than %d operators",
              LTL_MAX_OPERATORS);
        return NULL;
    }
    if (!operator_is_arithmetic(formula->op))
        return formula;
    if (formula->temporal)
        return refuse_temporal_operand(parser, formula, sign);
    if (!parser->pool->promela)
        return !operator_is_partial(formula->op) || check_defined(parser, formula, sign) ? formula
                                                                                         : NULL;
    bool left_checked = operator_is_arithmetic(formula->left->op);
    if (promela_has_probe(formula->right) || (!left_checked && promela_has_probe(formula->left))) {
        lexer_fault(parser->error, parser->source, sign->offset,
                    "SPIN allows no empty() or full() under `%s`; use len()", sign->text);
        return NULL;
    }
    return formula;
}

static bool token_operator(const Parser *parser, const Token *token, LtlOp *op)
{
    *op = token->op;
    return token->kind == TOKEN_OPERATOR ||
           (token->kind == TOKEN_NAME && words_operator(parser->pool, token->text, op));
}

static bool starts_operand(const Parser *parser, const Token *token)
{
    LtlOp op;
    if (!token_operator(parser, token, &op))
        return token->kind == TOKEN_PUNCTUATION ? *token->text == '(' : token->kind != TOKEN_END;
    if (operator_binding(op) >= BINDS_UNARY)
        return true;
    /* A declared U, W or V is an operand too, unless one follows it. */
    return token->kind == TOKEN_NAME && pool_declares(parser->pool, token->text) &&
           token[1].kind != TOKEN_NAME && !starts_operand(parser, token + 1);
}

/* Whether the next token, where an operand is due, is a name. A declared X is one unless an
 * operand follows it. */
static bool at_name(const Parser *parser)
{
    const Token *token = parser->token;
    LtlOp op;
    if (token->kind != TOKEN_NAME)
        return false;
    if (!words_operator(parser->pool, token->text, &op))
        return !words_is_run(parser->pool, token->text);
    return pool_declares(parser->pool, token->text) &&
           (op != LTL_NEXT || !starts_operand(parser, token + 1));
}

static const Ltl *read_group(Parser *parser)
{
    const Token *opening = parser->token - 1;
    bool arrow_open = parser->arrow_open;
    parser->arrow_open = false;
    const Ltl *formula = parser_expression(parser);
    if (formula && parser->pool->promela && formula->op == LTL_IMPLIES &&
        parser_accept(parser, ':'))
        formula = operand_read_conditional(parser, formula);
    parser->arrow_open = arrow_open;
    return formula && parser_close(parser, opening) ? formula : NULL;
}

static Operand read_operand(Parser *parser);

/* `GF a`, and a lone X, G or F. */
static const Ltl *read_run(Parser *parser)
{
    const Token *run = parser->token++;
    const Ltl *formula = read_operand(parser).formula;
    for (size_t i = strlen(run->text); formula && i-- > 0;)
        formula = check_node(parser, ltl_unary(words_letter_operator(run->text[i]), formula), run);
    return formula;
}

static const Ltl *read_bare_operand(Parser *parser)
{
    const Token *token = parser->token;
    if (at_name(parser))
        return operand_read(parser);
    if (token->kind == TOKEN_NAME && words_is_run(parser->pool, token->text))
        return read_run(parser);
    if (token->kind == TOKEN_NUMBER)
        return ltl_number(parser->pool, parser->token++->number);
    if (token->kind == TOKEN_CHARACTER && parser->pool->promela)
        return pool_add_atom(parser->pool, parser->token++->text, false);
    LtlOp op;
    if (!token_operator(parser, token, &op) ||
        (operator_binding(op) < BINDS_UNARY && op != LTL_SUBTRACT))
        return parser_expected(parser,
                               parser->pool->promela ? "a condition" : "a predicate or `(`");
    parser->token++;
    if (op == LTL_TRUE || op == LTL_FALSE)
        return ltl_constant(parser->pool, op == LTL_TRUE);
    const Ltl *operand = read_operand(parser).formula;
    if (!operand)
        return NULL;
    return check_node(parser, ltl_unary(op == LTL_SUBTRACT ? LTL_MINUS : op, operand), token);
}

static Operand read_operand(Parser *parser)
{
    if (parser->depth == MAX_DEPTH)
        return (Operand){refuse_nesting(parser), false};
    parser->depth++;
    bool enclosed = parser_accept(parser, '(');
    Operand operand = {enclosed ? read_group(parser) : read_bare_operand(parser), enclosed};
    parser->depth--;
    return operand;
}

/* Whether other tools or textbooks would group OP and its operand otherwise. */
static bool could_surprise(LtlOp op, Operand operand, bool on_left)
{
    if (operand.enclosed)
        return false;
    LtlOp inner_op = operand.formula->op;
    Binding outer = operator_binding(op), inner = operator_binding(inner_op);
    bool temporal_prefix = on_left && inner == BINDS_UNARY && operator_is_temporal(inner_op);
    switch (outer) {
    case BINDS_IMPLIES:
        return inner == BINDS_IMPLIES;
    case BINDS_OR:
        return inner == BINDS_AND || inner == BINDS_UNTIL;
    case BINDS_AND:
        return inner == BINDS_UNTIL;
    case BINDS_UNTIL:
        return inner == BINDS_UNTIL || temporal_prefix;
    case BINDS_BIT_OR:
    case BINDS_BIT_XOR:
    case BINDS_BIT_AND:
        return inner == BINDS_EQUALITY || inner == BINDS_ORDER;
    case BINDS_EQUALITY:
    case BINDS_ORDER:
        return inner == outer || (on_left && inner_op == LTL_NOT);
    default:
        return false;
    }
}

/* Reads on after LEFT, over the operators that bind at least as tightly as LOOSEST. */
static Operand extend_chain(Parser *parser, Operand left, Binding loosest)
{
    LtlOp op;
    while (left.formula && token_operator(parser, parser->token, &op)) {
        Binding binding = operator_binding(op);
        if (binding < loosest || binding >= BINDS_UNARY)
            break;
        const Token *sign = parser->token++;
        parser->arrow_open |= op == LTL_IMPLIES;
        Operand right = extend_chain(parser, read_operand(parser), binding + 1);
        if (!right.formula)
            return right;
        parser->surprising |= could_surprise(op, left, true) || could_surprise(op, right, false);
        left =
            (Operand){check_node(parser, ltl_binary(op, left.formula, right.formula), sign), false};
    }
    return left;
}

const Ltl *parser_expression(Parser *parser)
{
    return extend_chain(parser, read_operand(parser), BINDS_IMPLIES).formula;
}

/* Copies a formula from the scratch pool, making one atom of each comparison or calculation. */
static const Ltl *gather_conditions(LtlPool *pool, const Ltl *formula)
{
    if (!formula)
        return NULL;
    if (formula->op == LTL_ATOM || (operator_is_arithmetic(formula->op) && formula->left)) {
        GString *text = g_string_new(NULL);
        promela_append_value(text, formula, NULL);
        const Ltl *atom = pool_add_atom(pool, text->str, formula->op != LTL_ATOM);
        g_string_free(text, true);
        return atom;
    }
    const Ltl *left = gather_conditions(pool, formula->left);
    return pool_rebuild(pool, formula, left, gather_conditions(pool, formula->right));
}

static const Ltl *read_formula(Parser *parser)
{
    if (parser->token->kind == TOKEN_END) {
        lexer_fault(parser->error, parser->source, 0, "the formula is empty");
        return NULL;
    }
    const Ltl *formula = parser_expression(parser);
    if (!formula || parser->token->kind == TOKEN_END)
        return formula;
    if (*parser->token->text != ')')
        return parser_expected(parser, "an operator such as `&&`, `->` or `U`");
    lexer_fault(parser->error, parser->source, parser->token->offset, "this `)` closes nothing");
    return NULL;
}

const Ltl *ltl_parse(LtlPool *pool, const char *text, bool *surprising, GError **error)
{
    return ltl_parse_part(pool, text, surprising, NULL, error);
}

const Ltl *ltl_parse_part(LtlPool *pool, const char *text, bool *surprising, size_t *fault_at,
                          GError **error)
{
    Source source = {text, fault_at};
    if (strlen(text) > LTL_MAX_TEXT_BYTES) {
        fault(error, FAULT_LIMIT, "the formula is longer than %d bytes", LTL_MAX_TEXT_BYTES);
        return NULL;
    }
    g_auto(Tokens) tokens = {0};
    if (!lexer_split(&tokens, source, error))
        return NULL;
    g_autoptr(LtlPool) scratch =
        pool->promela ? ltl_pool_new_promela(pool->declared, pool->declared_data) : NULL;
    Parser parser = {
        .pool = scratch ? scratch : pool,
        .source = source,
        .token = &g_array_index(tokens.list, Token, 0),
        .error = error,
    };
    const Ltl *formula = read_formula(&parser);
    if (surprising)
        *surprising = parser.surprising;
    return scratch ? gather_conditions(pool, formula) : formula;
}
