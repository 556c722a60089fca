#include "ltl/claim.h"
#include "ltl/print.h"
#include "ltl_random.h"
#include "ltl_samples.h"

#include <string.h>

static void assert_agrees(const LtlBuchi *buchi, const Ltl *formula, const LtlLasso *lasso)
{
    g_assert_nonnull(buchi);
    if (sample_accepts(buchi, lasso) != sample_holds(formula, lasso))
        g_error("automaton and evaluator differ on %s", ltl_print(formula));
}

static void test_against_evaluator(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(LtlPool) pool = random_pool(3);
    for (unsigned i = 0; i < 4000; i++) {
        const Ltl *formula = random_formula(random, pool, 1 + i % 20, true);
        g_autoptr(LtlBuchi) buchi = ltl_translate(formula, NULL, NULL);
        for (int j = 0; j < 8; j++) {
            g_autoptr(LtlLasso) lasso = random_lasso(random, 3, 4);
            assert_agrees(buchi, formula, lasso);
        }
    }
}

static void test_given_letters(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(LtlPool) pool = random_pool(64);
    g_autofree char *any_stays = sample_chain("[] p#", " || ", 64);
    for (unsigned i = 0; i < 300; i++) {
        const Ltl *formula = i % 30 ? random_formula(random, pool, 22, true)
                                    : ltl_not(sample_formula(pool, any_stays));
        g_autoptr(LtlLasso) first = random_lasso(random, 64, 2);
        g_autoptr(LtlLasso) second = random_lasso(random, 64, 2);
        const LtlLasso *lassos[] = {first, second};
        g_autoptr(LtlBuchi) buchi = ltl_translate_for(formula, lassos, 2, NULL, NULL);
        assert_agrees(buchi, formula, first);
        assert_agrees(buchi, formula, second);
    }
}

static void test_large_formulas(void)
{
    static const struct {
        const char *part, *separator, *before, *after;
        unsigned count, most_states;
    } CASES[] = {
        {"[] <> p#", " && ", "!((", ") -> [] (p0 -> <> p63))", 40, 82},
        {"[] (p# -> X p0)", " && ", "!(", ")", 64, 4},
        {"[] (p0 -> <> p#)", " && ", "!(", ")", 64, 66},
        {"[] <> p#", " || ", "!(", ")", 64, 2},
        {"p#", " <-> ", "[] <> (", ")", 64, 2},
        {"p#", " + ", "![] (", " <= 1)", 64, 2},
        {"[] (p# || !p63)", " && ", "", "", 63, 1},
        {"X", " ", "", " p0", 400, 402},
        {"[] (p0 + # != 1)", " && ", "!(", ")", 2000, 2},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    g_autoptr(LtlPool) pool = random_pool(64);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *chain = sample_chain(CASES[i].part, CASES[i].separator, CASES[i].count);
        g_autofree char *text = g_strconcat(CASES[i].before, chain, CASES[i].after, NULL);
        const Ltl *formula = sample_formula(pool, text);
        g_autoptr(LtlBuchi) buchi = ltl_translate(formula, &(LtlBudget){.memory = 16 << 20}, NULL);
        for (int j = 0; j < 5; j++) {
            g_autoptr(LtlLasso) lasso = random_lasso(random, 64, 6);
            assert_agrees(buchi, formula, lasso);
        }
        g_assert_cmpuint(buchi->state_count, <=, CASES[i].most_states);
        g_autofree char *claim = ltl_claim(buchi, &(LtlClaimStyle){0}, NULL);
        g_assert_nonnull(claim);
    }
}

static bool count_down(void *polls)
{
    return --*(int *)polls < 0;
}

static void test_budget(void)
{
    g_autoptr(LtlPool) pool = random_pool(64);
    g_autofree char *text = sample_chain("<> p#", " && ", 64);
    for (int i = 0; i < 20; i++) {
        int polls = i;
        LtlBudget budget = i % 2 ? (LtlBudget){.spent = count_down, .data = &polls}
                                 : (LtlBudget){.memory = 1 << i};
        g_autoptr(GError) error = NULL;
        g_assert_null(ltl_translate(sample_formula(pool, text), &budget, &error));
        g_assert_error(error, FAULT, FAULT_LIMIT);
        g_assert_nonnull(strstr(error->message, i % 2 ? "time" : "memory"));
    }
}

static void assert_claim(LtlPool *pool, const char *formula, LtlClaimStyle style,
                         const char *wanted)
{
    g_autoptr(LtlBuchi) buchi = ltl_translate(sample_formula(pool, formula), NULL, NULL);
    g_autofree char *claim = ltl_claim(buchi, &style, NULL);
    if (!strstr(claim, wanted))
        g_error("%s gives\n%s", formula, claim);
}

static void test_claims(void)
{
    g_autoptr(LtlPool) pool = sample_pool("init done");
    const char *const atoms[] = {"v[0]", "v[1] > 0"};
    assert_claim(pool, "<> done", (LtlClaimStyle){"late", "L", atoms},
                 "never late {\nL0:\n    if\n    :: (v[1] > 0) -> goto accept_L1\n"
                 "    :: (!(v[1] > 0)) -> goto L0\n    fi;\naccept_L1:\n    skip\n}\n");
    assert_claim(pool, "[] init && <> !init", (LtlClaimStyle){0}, "never {\nS0:\n    false;\n}\n");
    g_autoptr(LtlPool) promela = ltl_pool_new_promela(NULL, NULL);
    assert_claim(promela, "![] (empty(q) && nfull(q))", (LtlClaimStyle){0},
                 "(nempty(q)) || (full(q))");
    assert_claim(promela, "[] (a[i] -> X (i < 3 && a[i]))", (LtlClaimStyle){0},
                 "(i < 3) && (a[i])");
}

static void test_claim_too_long(void)
{
    g_autoptr(LtlPool) pool = ltl_pool_new_promela(NULL, NULL);
    g_autofree char *text = sample_chain("empty(q[#])", " <-> ", 60);
    g_autoptr(LtlBuchi) buchi = ltl_translate(sample_formula(pool, text), NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(ltl_claim(buchi, &(LtlClaimStyle){0}, &error));
    g_assert_error(error, FAULT, FAULT_LIMIT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ltl/buchi/evaluator", test_against_evaluator);
    g_test_add_func("/ltl/buchi/given-letters", test_given_letters);
    g_test_add_func("/ltl/buchi/large", test_large_formulas);
    g_test_add_func("/ltl/buchi/budget", test_budget);
    g_test_add_func("/ltl/buchi/claims", test_claims);
    g_test_add_func("/ltl/buchi/claim-too-long", test_claim_too_long);
    return g_test_run();
}
