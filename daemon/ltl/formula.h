/* Formulas are immutable nodes that live as long as their pool. A pool holds each formula once, so
 * two formulas of one pool are structurally equal exactly when their pointers are, and
 * g_direct_hash is their structural hash. Across pools, use the text of ltl_print() as the key.
 * A pool belongs to one thread, and formulas that are combined must share a pool. */
#pragma once

#include "spind/fault.h"

#include <stdint.h>

/* The most that a task may declare; whoever reads the task refuses more. */
#define LTL_MAX_PREDICATES 1024

typedef enum {
    LTL_FALSE,
    LTL_TRUE,
    LTL_ATOM,
    LTL_NOT,
    LTL_AND,
    LTL_OR,
    LTL_IMPLIES,
    LTL_IFF,
    LTL_NEXT,
    LTL_ALWAYS,
    LTL_EVENTUALLY,
    LTL_UNTIL,
    LTL_WEAK_UNTIL,
    LTL_RELEASE,
    /* Promela's operators on int. Used as a formula, a number holds when it is not 0. */
    LTL_EQUAL,
    LTL_UNEQUAL,
    LTL_LESS,
    LTL_AT_MOST,
    LTL_GREATER,
    LTL_AT_LEAST,
    LTL_NUMBER,
    LTL_MINUS,
    LTL_COMPLEMENT,
    LTL_ADD,
    LTL_SUBTRACT,
    LTL_MULTIPLY,
    LTL_DIVIDE,
    LTL_REMAINDER,
    LTL_SHIFT_LEFT,
    LTL_SHIFT_RIGHT,
    LTL_BIT_AND,
    LTL_BIT_XOR,
    LTL_BIT_OR,
} LtlOp;

typedef struct LtlPool LtlPool;
typedef struct Ltl Ltl;

struct Ltl {
    LtlOp op;
    int32_t value;    /* LTL_ATOM: its index in the pool; LTL_NUMBER: the number */
    const Ltl *left;  /* also the operand of a unary operator; NULL in a leaf */
    const Ltl *right; /* NULL unless the operator is binary */
    LtlPool *pool;
    uint32_t size;    /* nodes, counted as in the text */
    uint32_t nesting; /* levels; a flat chain such as `a && b && c` is one */
    bool temporal;    /* holds a temporal operator */
    bool has_next;    /* holds X, so partial-order reduction is unsound for it */
};

/* A pool whose atoms are the given distinct predicates: atom i is names[i]. Copies the names. */
LtlPool *ltl_pool_new(const char *const *names, unsigned count);

/* Tells whether the model declares NAME, which then is never read as G, F, R or a word form. */
typedef bool (*LtlDeclared)(const char *name, void *data);

/* A pool whose atoms are Promela conditions such as `len(q) > 0`, added as they are parsed.
 * DECLARED may be NULL; DATA must live as long as formulas are parsed. */
LtlPool *ltl_pool_new_promela(LtlDeclared declared, void *data);

void ltl_pool_free(LtlPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtlPool, ltl_pool_free)

unsigned ltl_atom_count(const LtlPool *pool);
/* The predicate's name, or the condition as Promela text. */
const char *ltl_atom_text(const LtlPool *pool, unsigned atom);

/* Constructors. They simplify nothing. */
const Ltl *ltl_constant(LtlPool *pool, bool value);
const Ltl *ltl_number(LtlPool *pool, int32_t value);
const Ltl *ltl_atom(LtlPool *pool, unsigned atom);
const Ltl *ltl_unary(LtlOp op, const Ltl *operand);
const Ltl *ltl_binary(LtlOp op, const Ltl *left, const Ltl *right);
const Ltl *ltl_not(const Ltl *operand);
/* Either side may be NULL, which gives the other: handy for an optional assumption. */
const Ltl *ltl_and(const Ltl *left, const Ltl *right);

/* Copies FORMULA into TARGET, where its atom i becomes atom mapping[i]. Only the entries of atoms
 * that occur are read. */
const Ltl *ltl_rename(const Ltl *formula, LtlPool *target, const unsigned *mapping);

/* The distinct subformulas (const Ltl *), from left to right with operands before their operator,
 * so FORMULA is last. The atoms that occur are those with op LTL_ATOM. Free the array. */
GPtrArray *ltl_subformulas(const Ltl *formula);

/* Whether the value is a number (`a + b`) and not a truth value: a diagram leaves these out. */
static inline bool ltl_is_numeric(const Ltl *formula)
{
    return formula->op >= LTL_NUMBER;
}
