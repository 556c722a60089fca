#include "ltl/compare.h"
#include "ltl_random.h"
#include "ltl_samples.h"

static void assert_tells_apart(const LtlLasso *witness, const Ltl *accepts, const Ltl *rejects,
                               const Ltl *assume)
{
    if (!witness)
        return;
    g_assert_cmpuint(witness->prefix, >, 0);
    g_assert_true(sample_holds(ltl_and(accepts, assume), witness));
    g_assert_false(sample_holds(rejects, witness));
}

static LtlRelation relation_of(const Ltl *answer, const Ltl *reference, const Ltl *assume)
{
    g_auto(LtlComparison) comparison = {0};
    g_assert_true(ltl_compare(answer, reference, assume, NULL, &comparison, NULL));
    assert_tells_apart(comparison.only_answer, answer, reference, assume);
    assert_tells_apart(comparison.only_reference, reference, answer, assume);
    bool equivalent = false;
    g_assert_true(ltl_equivalent(answer, reference, assume, NULL, &equivalent, NULL));
    g_assert_cmpint(equivalent, ==, comparison.relation == LTL_EQUIVALENT);
    return comparison.relation;
}

static void test_known_pairs(void)
{
    static const char *const CASES[][4] = {
        {"a W b", "(a U b) || [] a", "true", "equivalent"},
        {"a W b", "a U b", "true", "weaker"},
        {"a W b", "a U b", "<> b", "equivalent"},
        {"<> [] a", "[] <> a", "true", "stronger"},
        {"[] (a -> X b)", "[] (b -> X a)", "true", "incomparable"},
        {"[] (a + b <= 1)", "!<> (a && b)", "true", "equivalent"},
        {"a - b", "a != b", "true", "equivalent"},
        {"2 / (2 * a - 1) > 0", "a", "true", "equivalent"},
        {"a", "b", "false", "equivalent"},
    };
    g_autoptr(LtlPool) pool = sample_pool("a b");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        LtlRelation relation =
            relation_of(sample_formula(pool, CASES[i][0]), sample_formula(pool, CASES[i][1]),
                        sample_formula(pool, CASES[i][2]));
        g_assert_cmpstr(ltl_relation_name(relation), ==, CASES[i][3]);
    }
}

static void test_wide_formulas(void)
{
    g_autoptr(LtlPool) pool = random_pool(64);
    g_autofree char *sum = sample_chain("p#", " + ", 64);
    g_autofree char *even = g_strdup_printf("[] ((%s) %% 2 == 0)", sum);
    g_autofree char *chain = sample_chain("p#", " <-> ", 64);
    g_assert_cmpint(relation_of(sample_formula(pool, even),
                                ltl_unary(LTL_ALWAYS, sample_formula(pool, chain)), NULL),
                    ==, LTL_EQUIVALENT);

    g_autofree char *responses = sample_chain("[] (p# -> <> !p#)", " && ", 64);
    const Ltl *all = sample_formula(pool, responses);
    g_assert_cmpint(relation_of(all, ltl_and(all->right, all->left), NULL), ==, LTL_EQUIVALENT);
}

/* A direction without a witness claims an implication, which no trace may contradict. */
static void test_random_pairs(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(LtlPool) pool = random_pool(2);
    for (unsigned i = 0; i < 2000; i++) {
        const Ltl *answer = random_formula(random, pool, 2 + i % 9, true);
        const Ltl *reference = random_formula(random, pool, 2 + i % 7, true);
        LtlRelation relation = relation_of(answer, reference, NULL);
        for (int j = 0; j < 20 && relation != LTL_INCOMPARABLE; j++) {
            g_autoptr(LtlLasso) lasso = random_lasso(random, 2, 3);
            bool accepted = sample_holds(answer, lasso);
            if (accepted != sample_holds(reference, lasso))
                g_assert_cmpint(relation, ==, accepted ? LTL_WEAKER : LTL_STRONGER);
        }
    }
}

static void test_satisfy(void)
{
    g_autoptr(LtlPool) pool = sample_pool("a b");
    g_autoptr(LtlLasso) witness = NULL;
    g_assert_true(ltl_satisfy(sample_formula(pool, "[] <> a && <> [] !a"), NULL, &witness, NULL));
    g_assert_null(witness);
    g_assert_true(
        ltl_satisfy(sample_formula(pool, "<> (a && X [] (b && !a))"), NULL, &witness, NULL));
    g_autoptr(LtlLasso) shortest = sample_lasso("10|01");
    g_assert_cmpmem(witness->bits, witness->length * 8, shortest->bits, shortest->length * 8);

    g_autoptr(GError) error = NULL;
    g_autoptr(LtlLasso) none = NULL;
    g_assert_false(
        ltl_satisfy(sample_formula(pool, "a U b"), &(LtlBudget){.memory = 1}, &none, &error));
    g_assert_error(error, FAULT, FAULT_LIMIT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ltl/compare/known", test_known_pairs);
    g_test_add_func("/ltl/compare/wide", test_wide_formulas);
    g_test_add_func("/ltl/compare/random", test_random_pairs);
    g_test_add_func("/ltl/compare/satisfy", test_satisfy);
    return g_test_run();
}
