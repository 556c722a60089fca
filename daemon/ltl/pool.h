/* The inside of a pool, for the library's own use. */
#pragma once

#include "ltl/formula.h"

typedef struct {
    char *text;
    bool compound; /* has an operator at its top, like `x > 0`, so it may need parentheses */
} Atom;

struct LtlPool {
    GHashTable *nodes;        /* set of Ltl, owned */
    GArray *atoms;            /* Atom */
    GHashTable *atom_by_text; /* text -> index */
    bool promela;
    LtlDeclared declared;
    void *declared_data;

    /* A formula is usually evaluated on many lassos in a row, so the last one's order is kept. */
    const Ltl *evaluated;
    GPtrArray *subformulas;
    GHashTable *positions; /* subformula -> its index there */
};

/* The atom with this text, or NULL. */
const Ltl *pool_find_atom(LtlPool *pool, const char *text);
/* The same, added if it is new. */
const Ltl *pool_add_atom(LtlPool *pool, const char *text, bool compound);
bool pool_declares(const LtlPool *pool, const char *name);

/* The node with the operator of MODEL over other operands. */
const Ltl *pool_rebuild(LtlPool *pool, const Ltl *model, const Ltl *left, const Ltl *right);

static inline bool pool_is_compound_atom(const Ltl *formula)
{
    return formula->op == LTL_ATOM &&
           g_array_index(formula->pool->atoms, Atom, formula->value).compound;
}
