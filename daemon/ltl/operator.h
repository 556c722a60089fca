/* How each operator is written, how tightly it binds, and what it computes. */
#pragma once

#include "ltl/formula.h"

typedef enum {
    BINDS_IMPLIES = 1,
    BINDS_OR,
    BINDS_AND,
    BINDS_UNTIL,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY,
    BINDS_LEAF,
} Binding;

/* NULL for an atom or a number. */
const char *operator_symbol(LtlOp op);
Binding operator_binding(LtlOp op);

/* The value of an operator that is not temporal; a unary one ignores RIGHT. Overflow wraps, and
 * the undefined cases, which the parser refuses, give 0. */
int32_t operator_apply(LtlOp op, int32_t left, int32_t right);

/* Whether `LEFT op x` goes on with a flat chain such as `a && b && x` or `a + b - x`. */
bool operator_continues_chain(LtlOp op, const Ltl *left);

static inline bool operator_is_temporal(LtlOp op)
{
    return op >= LTL_NEXT && op <= LTL_RELEASE;
}

/* Comparison, arithmetic, bit operators and numbers. */
static inline bool operator_is_arithmetic(LtlOp op)
{
    return op >= LTL_EQUAL;
}

/* Those that are undefined for some right operands. */
static inline bool operator_is_partial(LtlOp op)
{
    return op >= LTL_DIVIDE && op <= LTL_SHIFT_RIGHT;
}
