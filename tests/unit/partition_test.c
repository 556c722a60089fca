#include "grading/partition.h"
#include "ltl/compare.h"
#include "ltl_random.h"

static const Ltl *first_by_pairs(const GPtrArray *earlier, const Ltl *formula, const Ltl *assume)
{
    for (guint i = 0; i < earlier->len; i++) {
        bool equivalent = false;
        g_assert_true(ltl_equivalent(formula, earlier->pdata[i], assume, NULL, &equivalent, NULL));
        if (equivalent)
            return earlier->pdata[i];
    }
    return NULL;
}

static void test_agrees_with_comparing_all_pairs(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(LtlPool) pool = random_pool(2);
    for (int round = 0; round < 6; round++) {
        const Ltl *assume = round ? random_formula(random, pool, 4, true) : NULL;
        g_autoptr(Partition) partition = partition_new(assume);
        g_autoptr(GPtrArray) classes = g_ptr_array_new();
        for (int i = 0; i < 150; i++) {
            const Ltl *formula = random_formula(random, pool, i % 10 == 9 ? 30 : 2 + i % 6, true),
                      *first;
            const Ltl *wanted = first_by_pairs(classes, formula, assume);
            g_assert_true(partition_find(partition, formula, NULL, &first, NULL));
            g_assert_true(first == wanted);
            g_assert_true(partition_add(partition, formula, NULL, &first, NULL));
            g_assert_true(first == (wanted ? wanted : formula));
            if (!wanted)
                g_ptr_array_add(classes, (void *)formula);
        }
        g_assert_cmpuint(classes->len, >, round ? 0 : 20);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/partition/agrees-with-all-pairs", test_agrees_with_comparing_all_pairs);
    return g_test_run();
}
