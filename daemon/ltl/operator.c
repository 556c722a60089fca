#include "ltl/operator.h"

static const struct {
    const char *symbol;
    Binding binding;
} OPERATORS[] = {
    [LTL_FALSE] = {"false", BINDS_LEAF},    [LTL_TRUE] = {"true", BINDS_LEAF},
    [LTL_ATOM] = {NULL, BINDS_LEAF},        [LTL_NOT] = {"!", BINDS_UNARY},
    [LTL_AND] = {"&&", BINDS_AND},          [LTL_OR] = {"||", BINDS_OR},
    [LTL_IMPLIES] = {"->", BINDS_IMPLIES},  [LTL_IFF] = {"<->", BINDS_IMPLIES},
    [LTL_NEXT] = {"X", BINDS_UNARY},        [LTL_ALWAYS] = {"[]", BINDS_UNARY},
    [LTL_EVENTUALLY] = {"<>", BINDS_UNARY}, [LTL_UNTIL] = {"U", BINDS_UNTIL},
    [LTL_WEAK_UNTIL] = {"W", BINDS_UNTIL},  [LTL_RELEASE] = {"V", BINDS_UNTIL},
    [LTL_EQUAL] = {"==", BINDS_EQUALITY},   [LTL_UNEQUAL] = {"!=", BINDS_EQUALITY},
    [LTL_LESS] = {"<", BINDS_ORDER},        [LTL_AT_MOST] = {"<=", BINDS_ORDER},
    [LTL_GREATER] = {">", BINDS_ORDER},     [LTL_AT_LEAST] = {">=", BINDS_ORDER},
    [LTL_NUMBER] = {NULL, BINDS_LEAF},      [LTL_MINUS] = {"-", BINDS_UNARY},
    [LTL_COMPLEMENT] = {"~", BINDS_UNARY},  [LTL_ADD] = {"+", BINDS_SUM},
    [LTL_SUBTRACT] = {"-", BINDS_SUM},      [LTL_MULTIPLY] = {"*", BINDS_PRODUCT},
    [LTL_DIVIDE] = {"/", BINDS_PRODUCT},    [LTL_REMAINDER] = {"%", BINDS_PRODUCT},
    [LTL_SHIFT_LEFT] = {"<<", BINDS_SHIFT}, [LTL_SHIFT_RIGHT] = {">>", BINDS_SHIFT},
    [LTL_BIT_AND] = {"&", BINDS_BIT_AND},   [LTL_BIT_XOR] = {"^", BINDS_BIT_XOR},
    [LTL_BIT_OR] = {"|", BINDS_BIT_OR},
};

const char *operator_symbol(LtlOp op)
{
    return OPERATORS[op].symbol;
}

Binding operator_binding(LtlOp op)
{
    return OPERATORS[op].binding;
}

bool operator_continues_chain(LtlOp op, const Ltl *left)
{
    Binding binding = operator_binding(op);
    bool chains = binding == BINDS_AND || binding == BINDS_OR || binding == BINDS_SUM ||
                  (binding >= BINDS_BIT_OR && binding <= BINDS_BIT_AND);
    return chains && operator_binding(left->op) == binding;
}

/* In 64 bits nothing overflows; the caller cuts the result to 32. */
static int64_t calculate(LtlOp op, int64_t left, int64_t right)
{
    bool shifts = right >= 0 && right < 32;
    switch (op) {
    case LTL_MINUS:
        return -left;
    case LTL_COMPLEMENT:
        return ~left;
    case LTL_ADD:
        return left + right;
    case LTL_SUBTRACT:
        return left - right;
    case LTL_MULTIPLY:
        return left * right;
    case LTL_DIVIDE:
        return right ? left / right : 0;
    case LTL_REMAINDER:
        return right ? left % right : 0;
    case LTL_SHIFT_LEFT:
        return shifts ? left * (INT64_C(1) << right) : 0;
    case LTL_SHIFT_RIGHT:
        return shifts ? left >> right : 0;
    case LTL_BIT_AND:
        return left & right;
    case LTL_BIT_XOR:
        return left ^ right;
    case LTL_BIT_OR:
        return left | right;
    default:
        g_assert_not_reached();
    }
}

int32_t operator_apply(LtlOp op, int32_t left, int32_t right)
{
    switch (op) {
    case LTL_NOT:
        return !left;
    case LTL_AND:
        return left && right;
    case LTL_OR:
        return left || right;
    case LTL_IMPLIES:
        return !left || right;
    case LTL_IFF:
        return !left == !right;
    case LTL_EQUAL:
        return left == right;
    case LTL_UNEQUAL:
        return left != right;
    case LTL_LESS:
        return left < right;
    case LTL_AT_MOST:
        return left <= right;
    case LTL_GREATER:
        return left > right;
    case LTL_AT_LEAST:
        return left >= right;
    default:
        return (int32_t)calculate(op, left, right);
    }
}
