#include "ltl_random.h"

LtlPool *random_pool(unsigned predicates)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < predicates; i++)
        g_ptr_array_add(names, g_strdup_printf("p%u", i));
    return ltl_pool_new((const char *const *)names->pdata, predicates);
}

static unsigned below(GRand *random, unsigned end)
{
    return g_rand_int_range(random, 0, (int)end);
}

const Ltl *random_formula(GRand *random, LtlPool *pool, unsigned size, bool with_next)
{
    static const LtlOp UNARY[] = {LTL_NOT, LTL_ALWAYS, LTL_EVENTUALLY, LTL_NEXT};
    static const LtlOp BINARY[] = {LTL_AND,   LTL_OR,         LTL_IMPLIES, LTL_IFF,
                                   LTL_UNTIL, LTL_WEAK_UNTIL, LTL_RELEASE};
    if (size <= 1)
        return below(random, 25) ? ltl_atom(pool, below(random, ltl_atom_count(pool)))
                                 : ltl_constant(pool, g_rand_boolean(random));
    if (size == 2 || below(random, 5) < 2) {
        LtlOp op = UNARY[below(random, G_N_ELEMENTS(UNARY) - !with_next)];
        return ltl_unary(op, random_formula(random, pool, size - 1, with_next));
    }
    unsigned left_size = 1 + below(random, size - 2);
    const Ltl *left = random_formula(random, pool, left_size, with_next);
    const Ltl *right = random_formula(random, pool, size - 1 - left_size, with_next);
    return ltl_binary(BINARY[below(random, G_N_ELEMENTS(BINARY))], left, right);
}

LtlLasso *random_lasso(GRand *random, unsigned atoms, unsigned longest)
{
    unsigned prefix = 1 + below(random, longest);
    LtlLasso *lasso = ltl_lasso_new(atoms, prefix, 1 + below(random, longest));
    for (unsigned atom = 0; atom < atoms; atom++) {
        /* Long stretches without a change are what tells U, W and V apart. */
        unsigned steadiness = 2 + below(random, longest);
        bool value = g_rand_boolean(random);
        for (size_t t = 0; t < lasso->length; t++) {
            ltl_lasso_set(lasso, t, atom, value);
            value ^= !below(random, steadiness);
        }
    }
    return lasso;
}
