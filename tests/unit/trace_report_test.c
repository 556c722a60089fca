#include "checkers/trace/report.h"
#include "spind/fault.h"

static const char WHOLE[] = "test 0 errors 0 depth 5\n"
                            "pan:1: acceptance cycle (at depth 9)\n"
                            "test 1 errors 2 depth 12\n"
                            "test 2 errors 2 depth 7\n"
                            "\n"
                            "(Spin Version 6.5.2 -- 6 December 2019)\n"
                            "\n"
                            "Full statespace search for:\n"
                            "\tnever claim         \t+ (never_0)\n"
                            "\tacceptance   cycles \t+ (fairness disabled)\n"
                            "\n"
                            "State-vector 44 byte, depth reached 16, errors: 2\n";

static GError *read_changed(const char *from, const char *to, int status, TraceOutcome *outcomes)
{
    g_auto(ProcessResult) result = {.output = g_string_new(WHOLE), .code = status};
    g_assert_cmpuint(g_string_replace(result.output, from, to, 1), ==, 1);
    GError *error = NULL;
    bool read = trace_report_read(&result, outcomes, 3, &error);
    g_assert_true(read == !error);
    return error;
}

static void test_whole(void)
{
    TraceOutcome outcomes[3];
    g_assert_null(read_changed("Full", "Full", 0, outcomes));
    g_assert_false(outcomes[0].accepted);
    g_assert_true(outcomes[1].accepted);
    g_assert_false(outcomes[2].accepted);
    g_assert_cmpint(outcomes[1].depth, ==, 12);
}

static void test_damaged(void)
{
    static const char *const CHANGES[][2] = {
        {WHOLE, ""},
        {"test 2 errors 2 depth 7\n", ""},
        {"test 2", "test 1"},
        {"depth 7\n", "depth 7\ntest 3 errors 2 depth 7\n"},
        {"depth 7", "depth 7x"},
        {"test 2 errors 2", "test 2 errors 1"},
        {"acceptance cycle (", "block in d_step seq ("},
        {"pan:1: acceptance cycle (at depth 9)\n", ""},
        {"Full", "Warning: Search not completed\nFull"},
        {"+ (fairness disabled)", "- (not selected)"},
        {"errors: 2", "errors: 3"},
        {"State-vector 44 byte, depth reached 16, errors: 2\n", ""},
    };
    TraceOutcome outcomes[3];
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++) {
        g_autoptr(GError) error = read_changed(CHANGES[i][0], CHANGES[i][1], 0, outcomes);
        g_assert_error(error, FAULT, FAULT_INTERNAL);
    }
    g_autoptr(GError) failed = read_changed("Full", "Full", 1, outcomes);
    g_assert_error(failed, FAULT, FAULT_INTERNAL);
}

static void test_out_of_memory(void)
{
    TraceOutcome outcomes[3];
    g_autoptr(GError) error =
        read_changed("test 2 errors 2 depth 7", "pan: out of memory", 0, outcomes);
    g_assert_error(error, FAULT, FAULT_LIMIT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trace-report/whole", test_whole);
    g_test_add_func("/trace-report/damaged", test_damaged);
    g_test_add_func("/trace-report/out-of-memory", test_out_of_memory);
    return g_test_run();
}
