/* The classes are the leaves of a tree, and each fork holds a trace that tells its sides apart. A
 * formula's verdicts lead it to the only class that it can belong to, so n formulas take n exact
 * comparisons and not n squared. */
#include "grading/partition.h"

#include "ltl/compare.h"
#include "ltl/evaluate.h"
#include "ltl/meter.h"

/* From this size on, guessing a trace that tells two formulas apart is cheaper than deriving it. */
#define GUESS_FROM_NODES 50
#define GUESSES 2000
#define LONGEST_GUESS 4

typedef struct Node {
    const Ltl *formula;    /* of a leaf; NULL in the empty tree */
    LtlLasso *trace;       /* of a fork */
    struct Node *sides[2]; /* by the verdict on it */
} Node;

struct Partition {
    const Ltl *assume;
    GPtrArray *nodes; /* the root first */
};

static void node_free(void *data)
{
    Node *node = data;
    g_clear_pointer(&node->trace, ltl_lasso_free);
    g_free(node);
}

static Node *add_leaf(Partition *partition, const Ltl *formula)
{
    Node *leaf = g_new0(Node, 1);
    leaf->formula = formula;
    g_ptr_array_add(partition->nodes, leaf);
    return leaf;
}

Partition *partition_new(const Ltl *assume)
{
    Partition *partition = g_new(Partition, 1);
    *partition = (Partition){assume, g_ptr_array_new_with_free_func(node_free)};
    add_leaf(partition, NULL);
    return partition;
}

void partition_free(Partition *partition)
{
    g_ptr_array_unref(partition->nodes);
    g_free(partition);
}

static Node *leaf_for(const Partition *partition, const Ltl *formula, const LtlBudget *budget,
                      GError **error)
{
    Node *node = partition->nodes->pdata[0];
    for (bool holds; node->trace; node = node->sides[holds])
        if (!ltl_check(formula, node->trace, budget, &holds, error))
            return NULL;
    return node;
}

/* A long list of requirements holds mostly where nearly all predicates have the same value. */
static LtlLasso *random_trace(GRand *random, unsigned atoms)
{
    size_t prefix = g_rand_int_range(random, 1, LONGEST_GUESS + 1);
    LtlLasso *trace = ltl_lasso_new(atoms, prefix, g_rand_int_range(random, 1, LONGEST_GUESS + 1));
    double rarity = g_rand_double(random);
    bool usual = g_rand_boolean(random);
    for (size_t moment = 0; moment < trace->length; moment++)
        for (unsigned atom = 0; atom < atoms; atom++)
            ltl_lasso_set(trace, moment, atom,
                          usual ^ (g_rand_double(random) < rarity * rarity / 2));
    return trace;
}

/* A trace that satisfies the formula, or NULL, which proves nothing. */
static LtlLasso *guess_trace(const Ltl *formula, const LtlBudget *budget)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    Meter meter = meter_start(budget);
    for (int i = 0; i < GUESSES && meter_work(&meter, formula->size); i++) {
        g_autoptr(LtlLasso) trace = random_trace(random, ltl_atom_count(formula->pool));
        bool holds;
        if (ltl_check(formula, trace, budget, &holds, NULL) && holds)
            return g_steal_pointer(&trace);
    }
    return NULL;
}

/* Sets *trace to one on which the two differ, or to NULL if they are equivalent. */
static bool tell_apart(const Partition *partition, const Ltl *a, const Ltl *b,
                       const LtlBudget *budget, LtlLasso **trace, GError **error)
{
    *trace =
        a != b && a->size + b->size >= GUESS_FROM_NODES
            ? guess_trace(ltl_and(ltl_not(ltl_binary(LTL_IFF, a, b)), partition->assume), budget)
            : NULL;
    g_auto(LtlComparison) comparison = {0};
    if (!*trace && !ltl_compare(a, b, partition->assume, budget, &comparison, error))
        return false;
    if (comparison.relation != LTL_EQUIVALENT)
        *trace = ltl_lasso_copy(comparison.only_answer ? comparison.only_answer
                                                       : comparison.only_reference);
    return true;
}

bool partition_add(Partition *partition, const Ltl *formula, const LtlBudget *budget,
                   const Ltl **first, GError **error)
{
    Node *leaf = leaf_for(partition, formula, budget, error);
    if (!leaf)
        return false;
    if (!leaf->formula) {
        *first = leaf->formula = formula;
        return true;
    }
    g_autoptr(LtlLasso) trace = NULL;
    bool holds = false;
    if (!tell_apart(partition, formula, leaf->formula, budget, &trace, error) ||
        (trace && !ltl_check(formula, trace, budget, &holds, error)))
        return false;
    *first = trace ? formula : leaf->formula;
    if (trace) {
        leaf->trace = g_steal_pointer(&trace);
        leaf->sides[holds] = add_leaf(partition, formula);
        leaf->sides[!holds] = add_leaf(partition, leaf->formula);
    }
    return true;
}

bool partition_find(Partition *partition, const Ltl *formula, const LtlBudget *budget,
                    const Ltl **first, GError **error)
{
    const Node *leaf = leaf_for(partition, formula, budget, error);
    bool equivalent = false;
    if (!leaf || (leaf->formula && !ltl_equivalent(formula, leaf->formula, partition->assume,
                                                   budget, &equivalent, error)))
        return false;
    *first = equivalent ? leaf->formula : NULL;
    return true;
}
