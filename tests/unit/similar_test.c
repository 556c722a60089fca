/* Copies must be found in a large class too, where every feature has many holders. */
#include "grading/similar.h"

#define STUDENTS 2000
#define COPIES 100
#define FEATURES 60
#define VOCABULARY 900
#define CHANGED 14 /* of a copy's features, which leaves it just above the least share */

static void test_large_class(void)
{
    g_autoptr(cJSON) prints = cJSON_CreateArray();
    for (int student = 0; student < STUDENTS; student++) {
        g_autoptr(GRand) own = g_rand_new_with_seed(student);
        g_autoptr(GRand) source = g_rand_new_with_seed(student % (STUDENTS - COPIES));
        int print[2 * FEATURES] = {0};
        for (size_t i = 0; i < FEATURES; i++) {
            int copied = g_rand_int_range(source, 0, VOCABULARY);
            int fresh = g_rand_int_range(own, 0, VOCABULARY);
            print[2 * i] = i < CHANGED ? fresh : copied;
        }
        cJSON_AddItemToArray(prints, cJSON_CreateIntArray(print, G_N_ELEMENTS(print)));
    }
    g_autoptr(cJSON) pairs = similar_pairs(prints);
    g_assert_cmpint(cJSON_GetArraySize(pairs), ==, COPIES);
    json_each (pair, pairs)
        g_assert_cmpint(json_int(pair, "second", 0) - json_int(pair, "first", 0), ==,
                        STUDENTS - COPIES);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/similar/large-class", test_large_class);
    return g_test_run();
}
