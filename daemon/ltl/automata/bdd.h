/* Reduced ordered decision diagrams whose leaves are ints, so that they hold sums such as
 * `a + b + c` as well as conditions. Equal functions have equal handles. */
#pragma once

#include "ltl/formula.h"
#include "ltl/meter.h"

typedef uint32_t Bdd;

enum { BDD_FALSE, BDD_TRUE }; /* the leaves 0 and 1 */

#define BDD_LEAF UINT32_MAX

typedef struct {
    uint32_t variable; /* lower numbers are nearer the root; BDD_LEAF in a leaf */
    Bdd low;           /* in a leaf: its value */
    Bdd high;
} BddNode;

typedef struct BddResult BddResult;

typedef struct {
    Meter *meter; /* once it has stopped, operations give BDD_FALSE */
    BddNode *nodes;
    uint32_t count;
    uint32_t capacity; /* a power of two */
    Bdd *slots;        /* open addressing over the nodes, twice `capacity`; 0 is free */
    BddResult *cache;  /* `capacity` recent results */
} BddStore;

void bdd_init(BddStore *store, Meter *meter);
void bdd_clear(BddStore *store);

Bdd bdd_constant(BddStore *store, int32_t value);
/* VARIABLE comes before those of LOW and HIGH. */
Bdd bdd_node(BddStore *store, uint32_t variable, Bdd low, Bdd high);
/* Any operator that operator_apply() knows, though && and || take only conditions. Give a unary
 * one its operand twice. */
Bdd bdd_apply(BddStore *store, LtlOp op, Bdd left, Bdd right);

/* The rest are for conditions, whose leaves are 0 and 1. */
static inline Bdd bdd_and(BddStore *store, Bdd left, Bdd right)
{
    return bdd_apply(store, LTL_AND, left, right);
}

static inline Bdd bdd_or(BddStore *store, Bdd left, Bdd right)
{
    return bdd_apply(store, LTL_OR, left, right);
}

static inline Bdd bdd_not(BddStore *store, Bdd operand)
{
    return bdd_apply(store, LTL_NOT, operand, operand);
}

static inline Bdd bdd_without(BddStore *store, Bdd left, Bdd right)
{
    return bdd_and(store, left, bdd_not(store, right));
}

static inline bool bdd_implies(BddStore *store, Bdd left, Bdd right)
{
    return bdd_and(store, left, right) == left;
}
