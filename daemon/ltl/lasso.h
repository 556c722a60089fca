/* An infinite trace: moments 0 .. prefix-1 run once, then prefix .. length-1 repeat for ever. */
#pragma once

#include "spind/fault.h"

#include <stdint.h>

/* A moment's values are its "letter": `words` words, with atom i in bit i % 64 of word i / 64.
 * Unused bits are 0, so letters can be hashed and compared as bytes. */
typedef struct {
    unsigned atoms;
    unsigned words; /* at least 1 */
    size_t prefix;
    size_t length; /* prefix and loop together; greater than prefix */
    uint64_t *bits;
} LtlLasso;

/* All values start as 0. LOOP is at least 1: a test without a loop has one moment of zeros. */
LtlLasso *ltl_lasso_new(unsigned atoms, size_t prefix, size_t loop);
LtlLasso *ltl_lasso_copy(const LtlLasso *lasso);
void ltl_lasso_free(LtlLasso *lasso);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LtlLasso, ltl_lasso_free)

static inline uint64_t *ltl_lasso_letter(const LtlLasso *lasso, size_t moment)
{
    return lasso->bits + moment * lasso->words;
}

static inline bool ltl_lasso_get(const LtlLasso *lasso, size_t moment, unsigned atom)
{
    return ltl_lasso_letter(lasso, moment)[atom / 64] >> (atom % 64) & 1;
}

static inline void ltl_lasso_set(LtlLasso *lasso, size_t moment, unsigned atom, bool value)
{
    uint64_t *word = &ltl_lasso_letter(lasso, moment)[atom / 64];
    *word = (*word & ~(UINT64_C(1) << (atom % 64))) | (uint64_t)value << (atom % 64);
}

/* The moment that follows MOMENT. */
static inline size_t ltl_lasso_next(const LtlLasso *lasso, size_t moment)
{
    return moment + 1 < lasso->length ? moment + 1 : lasso->prefix;
}
