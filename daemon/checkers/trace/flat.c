#include "checkers/trace/flat.h"

#include "ltl/evaluate.h"
#include "ltl/operator.h"

#include <string.h>

static LtlPool *pool_with_helpers(const LtlPool *original, unsigned helpers)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned atom = 0; atom < ltl_atom_count(original); atom++)
        g_ptr_array_add(names, g_strdup(ltl_atom_text(original, atom)));
    for (unsigned helper = 1; helper <= helpers; helper++)
        g_ptr_array_add(names, g_strdup_printf("#%u", helper));
    return ltl_pool_new((const char *const *)names->pdata, names->len);
}

/* The same operator in `pool`, over what `copies` holds for its operands. */
static const Ltl *copy_node(const Ltl *node, LtlPool *pool, GHashTable *copies)
{
    if (node->right)
        return ltl_binary(node->op, g_hash_table_lookup(copies, node->left),
                          g_hash_table_lookup(copies, node->right));
    if (node->left)
        return ltl_unary(node->op, g_hash_table_lookup(copies, node->left));
    if (node->op == LTL_ATOM)
        return ltl_atom(pool, node->value);
    return node->op == LTL_NUMBER ? ltl_number(pool, node->value)
                                  : ltl_constant(pool, node->op == LTL_TRUE);
}

TraceFlat *trace_flat_new(const Ltl *formula)
{
    TraceFlat *flat = g_new(TraceFlat, 1);
    *flat = (TraceFlat){formula, NULL, g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GPtrArray) nodes = ltl_subformulas(formula);
    for (guint i = 0; i < nodes->len; i++)
        if (operator_is_temporal(((const Ltl *)nodes->pdata[i])->op))
            g_ptr_array_add(flat->helped, nodes->pdata[i]);
    flat->pool = pool_with_helpers(formula->pool, flat->helped->len);

    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        const Ltl *copy = copy_node(nodes->pdata[i], flat->pool, copies);
        if (operator_is_temporal(((const Ltl *)nodes->pdata[i])->op)) {
            const Ltl *helper =
                ltl_atom(flat->pool, ltl_atom_count(formula->pool) + flat->parts->len);
            g_ptr_array_add(flat->parts,
                            (void *)ltl_unary(LTL_ALWAYS, ltl_binary(LTL_IFF, helper, copy)));
            copy = helper;
        }
        g_hash_table_insert(copies, nodes->pdata[i], (void *)copy);
    }
    g_ptr_array_add(flat->parts, g_hash_table_lookup(copies, formula));
    return flat;
}

void trace_flat_free(TraceFlat *flat)
{
    ltl_pool_free(flat->pool);
    g_ptr_array_unref(flat->helped);
    g_ptr_array_unref(flat->parts);
    g_free(flat);
}

LtlLasso *trace_flat_lasso(const TraceFlat *flat, const LtlLasso *lasso, const LtlBudget *budget,
                           GError **error)
{
    g_autoptr(LtlValues) values = ltl_evaluate(flat->original, lasso, budget, error);
    if (!values)
        return NULL;
    LtlLasso *wider =
        ltl_lasso_new(ltl_atom_count(flat->pool), lasso->prefix, lasso->length - lasso->prefix);
    for (size_t t = 0; t < lasso->length; t++) {
        memcpy(ltl_lasso_letter(wider, t), ltl_lasso_letter(lasso, t),
               lasso->words * sizeof *lasso->bits);
        for (guint i = 0; i < flat->helped->len; i++)
            ltl_lasso_set(wider, t, lasso->atoms + i, ltl_value(values, flat->helped->pdata[i], t));
    }
    return wider;
}
