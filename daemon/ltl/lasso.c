#include "ltl/lasso.h"

LtlLasso *ltl_lasso_new(unsigned atoms, size_t prefix, size_t loop)
{
    g_assert(loop > 0);
    LtlLasso *lasso = g_new(LtlLasso, 1);
    lasso->atoms = atoms;
    lasso->words = MAX((atoms + 63) / 64, 1);
    lasso->prefix = prefix;
    lasso->length = prefix + loop;
    lasso->bits = g_new0(uint64_t, lasso->length * lasso->words);
    return lasso;
}

LtlLasso *ltl_lasso_copy(const LtlLasso *lasso)
{
    LtlLasso *copy = g_memdup2(lasso, sizeof *lasso);
    copy->bits = g_memdup2(lasso->bits, lasso->length * lasso->words * sizeof(uint64_t));
    return copy;
}

void ltl_lasso_free(LtlLasso *lasso)
{
    if (lasso)
        g_free(lasso->bits);
    g_free(lasso);
}
