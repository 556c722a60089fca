#include "ltl/mutate.h"
#include "ltl_samples.h"

/* The group that makes WRONG from RIGHT, or 0. */
static unsigned group_of(const char *right, const char *wrong)
{
    g_autoptr(LtlPool) pool = sample_pool("p q r");
    g_autoptr(GArray) mutants = ltl_mutants(sample_formula(pool, right), NULL, NULL);
    unsigned group = 0;
    for (unsigned i = 0; i < mutants->len; i++) {
        const LtlMutant *mutant = &g_array_index(mutants, LtlMutant, i);
        if (mutant->formula == sample_formula(pool, wrong)) {
            g_assert_cmpuint(group, ==, 0);
            group = mutant->group;
        }
    }
    return group;
}

static void test_rules(void)
{
    static const struct {
        unsigned group;
        const char *right, *wrong;
    } CASES[] = {
        {1, "r && [] p", "r && p"},
        {2, "[] (p -> <> q)", "[] (p -> q)"},
        {3, "[] p", "<> p"},
        {3, "p U q", "q U p"},
        {3, "p U q", "p U [] q"},
        {4, "X (p && q)", "X p && q"},
        {4, "X X p", "p"},
        {4, "X p", "X X X p"},
        {4, "p U (q || [] r)", "(p U q) || [] r"},
        {5, "p U q", "p W q"},
        {6, "p U q", "p U (!p && q)"},
        {6, "p U (!p && q)", "p U q"},
        {7, "p -> (q && r)", "(p -> q) && r"},
        {8, "p U [] p", "p && <> [] p"},
        {8, "X p", "<> p"},
        {8, "p && !q", "p"},
        {8, "p && !q", "p && q"},
        {9, "X X p", "X p && X X p"},
        {10, "p + q <= 1", "p + r <= 1"},
        {11, "p -> q", "q -> p"},
        {11, "p -> q", "p && q"},
        {11, "[] <> p", "<> [] p"},
        {11, "[] (p -> <> q)", "[] p -> <> q"},
        {0, "p U q", "p U q"},
        {0, "[] p && [] q", "p && q"},
        {0, "!p + q", "p + q"},
        {0, "1 / (p - p + 1)", "1 / (q - p + 1)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        if (group_of(CASES[i].right, CASES[i].wrong) != CASES[i].group)
            g_error("%s to %s is not group %u", CASES[i].right, CASES[i].wrong, CASES[i].group);
}

static void test_budget(void)
{
    g_autoptr(LtlPool) pool = sample_pool("p q");
    g_autofree char *text = sample_chain("p", " && ", 10000);
    g_autoptr(GError) error = NULL;
    g_assert_null(ltl_mutants(sample_formula(pool, text), &(LtlBudget){.memory = 1 << 20}, &error));
    g_assert_error(error, FAULT, FAULT_LIMIT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ltl/mutate/rules", test_rules);
    g_test_add_func("/ltl/mutate/budget", test_budget);
    return g_test_run();
}
