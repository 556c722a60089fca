#include "ltl/explain.h"
#include "ltl_random.h"
#include "ltl_samples.h"

static bool naive(const Ltl *f, const LtlLasso *lasso, size_t t);

/* Walks on until the operator is decided; after `length` steps it never will be. */
static bool naive_walk(const Ltl *f, const LtlLasso *lasso, size_t t)
{
    for (size_t i = 0; i < lasso->length; i++, t = ltl_lasso_next(lasso, t)) {
        bool left = naive(f->left, lasso, t), right = f->right && naive(f->right, lasso, t);
        if (f->op == LTL_EVENTUALLY || f->op == LTL_ALWAYS) {
            if (left == (f->op == LTL_EVENTUALLY))
                return left;
        } else if (f->op == LTL_RELEASE ? left || !right : right || !left) {
            return right;
        }
    }
    return f->op != LTL_EVENTUALLY && f->op != LTL_UNTIL;
}

static bool naive(const Ltl *f, const LtlLasso *lasso, size_t t)
{
    switch (f->op) {
    case LTL_FALSE:
        return false;
    case LTL_TRUE:
        return true;
    case LTL_ATOM:
        return ltl_lasso_get(lasso, t, f->value);
    case LTL_NOT:
        return !naive(f->left, lasso, t);
    case LTL_AND:
        return naive(f->left, lasso, t) && naive(f->right, lasso, t);
    case LTL_OR:
        return naive(f->left, lasso, t) || naive(f->right, lasso, t);
    case LTL_IMPLIES:
        return !naive(f->left, lasso, t) || naive(f->right, lasso, t);
    case LTL_IFF:
        return naive(f->left, lasso, t) == naive(f->right, lasso, t);
    case LTL_NEXT:
        return naive(f->left, lasso, ltl_lasso_next(lasso, t));
    default:
        return naive_walk(f, lasso, t);
    }
}

static void test_against_definition(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(LtlPool) pool = random_pool(3);
    for (unsigned i = 0; i < 5000; i++) {
        bool several_words = i % 5 == 0;
        const Ltl *formula = random_formula(random, pool, 2 + i % (several_words ? 3 : 11), true);
        g_autoptr(LtlLasso) lasso = random_lasso(random, 3, several_words ? 100 : 4);
        g_autoptr(LtlValues) values = ltl_evaluate(formula, lasso, NULL, NULL);
        for (size_t t = 0; t < lasso->length; t++) {
            g_assert_cmpint(ltl_value(values, formula, t), ==, naive(formula, lasso, t));
            g_assert_cmpint(ltl_value(values, formula->left, t), ==,
                            naive(formula->left, lasso, t));
        }
    }
}

static void test_arithmetic(void)
{
    static const char *const TRUE_ONES[] = {
        "a + a + b == 2",
        "a != b",
        "!(a & b)",
        "(a | 2) == 3",
        "(a ^ 3) == 2",
        "~a == -2",
        "2 && a",
        "2 <-> a",
        "-7 / 2 == -3",
        "-7 % (a + 1) == -1",
        "a << 31 < 0",
        "-4 >> a == -2",
        "2147483647 + a < 0",
        "(-2147483647 - 1) / -1 < 0",
        "(2 || b) + !!5 == 2",
        "a >= b && a > b && b <= a",
        "X (a - b)",
    };
    g_autoptr(LtlPool) pool = sample_pool("a b");
    g_autoptr(LtlLasso) lasso = sample_lasso("10|01");
    for (size_t i = 0; i < G_N_ELEMENTS(TRUE_ONES); i++)
        if (!sample_holds(sample_formula(pool, TRUE_ONES[i]), lasso))
            g_error("false: %s", TRUE_ONES[i]);
    g_assert_false(sample_holds(sample_formula(pool, "2 & a"), lasso));
}

static void test_long_trace(void)
{
    g_autoptr(LtlPool) pool = random_pool(70);
    g_autoptr(LtlLasso) lasso = ltl_lasso_new(70, 50000, 50000);
    for (size_t t = 0; t < lasso->length; t++)
        ltl_lasso_set(lasso, t, t % 70, true);
    g_autofree char *sum = sample_chain("p#", " + ", 70);
    g_autofree char *text = g_strdup_printf("[] (%s <= 1) && [] <> p69", sum);
    const Ltl *formula = sample_formula(pool, text);
    g_assert_true(sample_holds(formula, lasso));
    ltl_lasso_set(lasso, 99999, 69, true);
    g_assert_false(sample_holds(formula, lasso));

    g_autoptr(GError) error = NULL;
    g_assert_null(ltl_evaluate(formula, lasso, &(LtlBudget){.memory = 100000}, &error));
    g_assert_error(error, FAULT, FAULT_LIMIT);
}

static void test_explanations(void)
{
    static const struct {
        const char *formula, *lasso;
        size_t moment;
        const char *line;
    } CASES[] = {
        {"[] (a -> X !a)", "00 10|10", 1, "at t=1 `a` holds but `X !a` does not: `a` holds at t=2"},
        {"a && X X b", "10|01 00", 2, "at t=2 `b` does not hold"},
        {"!<> (a && b)", "10|00 11", 2, "at t=2 `a && b` holds but must not"},
        {"[] <> a", "10|00", 1, "from t=1 on `a` never holds"},
        {"<> [] a", "00|10 00", 2, "at t=2 `a` does not hold, and the loop repeats that for ever"},
        {"a U b", "10|00 01", 1, "at t=1 `a` does not hold, and `b` has not come yet"},
        {"a U b", "10|10", 0, "from t=0 on `a` holds for ever but `b` never does"},
        {"a V b", "01|00", 1, "at t=1 `b` does not hold, and `a` has not released it"},
        {"[] (a || b)", "01|00", 1, "at t=1 neither `a` nor `b` holds"},
        {"a <-> b", "01|00", 0, "at t=0 `b` holds but `a` does not"},
        {"[] (a + b <= 1)", "01|11", 1, "at t=1 `a + b <= 1` does not hold"},
        {"[] (a -> <> b)", "01 10|00", 1,
         "at t=1 `a` holds but `<> b` does not: `b` never holds again from t=1"},
        {"[] (a -> <> b)", "00 10|00", 1,
         "at t=1 `a` holds but `<> b` does not: `b` never holds from t=1"},
        {"[] <> a -> [] <> b", "11|10", 0,
         "at t=0 `[] <> a` holds but `[] <> b` does not: `b` never holds again from t=1"},
        {"a -> <> [] b", "11|01 00", 0,
         "at t=0 `a` holds but `<> [] b` does not: `b` does not hold at t=2 in every round of the "
         "loop"},
        {"a -> <> !b", "11|01", 0,
         "at t=0 `a` holds but `<> !b` does not: `b` always holds from t=0"},
        {"a -> (a && b)", "10|00", 0,
         "at t=0 `a` holds but `a && b` does not: `b` does not hold at t=0"},
        {"a -> (a U b)", "10 10|00", 0,
         "at t=0 `a` holds but `a U b` does not: `a` does not hold at t=2, and `b` has not come by "
         "t=2"},
        {"a -> (b V a)", "10 10|00", 0,
         "at t=0 `a` holds but `b V a` does not: `a` does not hold at t=2"},
        {"X a || [] b", "01 01|00", 0,
         "at t=0 neither `X a` nor `[] b` holds: `a` does not hold at t=1, and `b` does not hold "
         "at t=2"},
        {"!(a U b)", "10 10|01", 0, "at t=0 `a U b` holds but must not: `b` holds at t=2"},
        {"!(a W b)", "10|10", 0, "at t=0 `a W b` holds but must not: `a` always holds from t=0"},
        {"!(a V b)", "01|01", 0, "at t=0 `a V b` holds but must not: `b` always holds from t=0"},
    };
    g_autoptr(LtlPool) pool = sample_pool("a b");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const Ltl *formula = sample_formula(pool, CASES[i].formula);
        g_autoptr(LtlLasso) lasso = sample_lasso(CASES[i].lasso);
        g_autoptr(LtlValues) values = ltl_evaluate(formula, lasso, NULL, NULL);
        size_t moment;
        g_autofree char *line = ltl_explain(formula, lasso, values, &moment);
        g_assert_cmpstr(line, ==, CASES[i].line);
        g_assert_cmpuint(moment, ==, CASES[i].moment);
    }
}

static void check_cause(const Ltl *subject, const char *words, size_t moment, const LtlLasso *lasso)
{
    if (g_str_has_suffix(words, " at"))
        g_assert_cmpint(naive(subject, lasso, moment), ==, strcmp(words, "holds at") == 0);
    else if (g_str_has_prefix(words, "always"))
        g_assert_true(naive(ltl_unary(LTL_ALWAYS, subject), lasso, moment));
    else if (g_str_has_prefix(words, "never"))
        g_assert_false(naive(ltl_unary(LTL_EVENTUALLY, subject), lasso, moment));
    else
        g_assert_false(naive(subject, lasso, moment));
    if (g_str_has_prefix(words, "never"))
        g_assert_cmpint(naive(ltl_unary(LTL_EVENTUALLY, subject), lasso, 0), ==,
                        strstr(words, "again") != NULL);
}

static void test_causes_are_true(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(LtlPool) pool = random_pool(3);
    g_autoptr(GRegex) cause = g_regex_new("`([^`]*)` ([a-z ]+) t=(\\d+)", 0, 0, NULL);
    unsigned checked = 0;
    for (unsigned i = 0; i < 5000; i++) {
        const Ltl *formula = random_formula(random, pool, 2 + i % 8, true);
        g_autoptr(LtlLasso) lasso = random_lasso(random, 3, 4);
        g_autoptr(LtlValues) values = ltl_evaluate(formula, lasso, NULL, NULL);
        size_t moment;
        g_autofree char *line =
            ltl_value(values, formula, 0) ? NULL : ltl_explain(formula, lasso, values, &moment);
        if (!line || !strchr(line, ':'))
            continue;
        g_auto(GStrv) parts = g_regex_split(cause, strchr(line, ':'), 0);
        for (char **part = parts; part[1]; part += 4, checked++)
            check_cause(sample_formula(pool, part[1]), part[2], g_ascii_strtoull(part[3], NULL, 10),
                        lasso);
    }
    g_assert_cmpuint(checked, >, 500);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ltl/evaluate/definition", test_against_definition);
    g_test_add_func("/ltl/evaluate/arithmetic", test_arithmetic);
    g_test_add_func("/ltl/evaluate/long-trace", test_long_trace);
    g_test_add_func("/ltl/evaluate/explanations", test_explanations);
    g_test_add_func("/ltl/evaluate/causes", test_causes_are_true);
    return g_test_run();
}
