/* The classes are the leaves of a tree, and each fork holds a trace that tells its sides apart. A
 * formula's verdicts lead it to the only class that it can belong to, so n formulas take n exact
 * comparisons and not n squared. */
#include "grading/partition.h"

#include "ltl/compare.h"
#include "ltl/evaluate.h"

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
    g_auto(LtlComparison) comparison = {0};
    if (!ltl_compare(formula, leaf->formula, partition->assume, budget, &comparison, error))
        return false;
    if (comparison.relation == LTL_EQUIVALENT) {
        *first = leaf->formula;
        return true;
    }
    bool holds = comparison.only_answer != NULL;
    leaf->trace = ltl_lasso_copy(holds ? comparison.only_answer : comparison.only_reference);
    leaf->sides[holds] = add_leaf(partition, formula);
    leaf->sides[!holds] = add_leaf(partition, leaf->formula);
    *first = formula;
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
