#include "checkers/spin/pan_report.h"

#include <signal.h>

#define SUMMARY(errors)                                                                            \
    "\tnever claim         \t+ (mine)\n"                                                           \
    "State-vector 28 byte, depth reached 9999, errors: " errors "\n"                               \
    "1.2345678e+08 states, stored\n"
#define FAILED(words) "pan:1: " words " (at depth 7)\nWarning: Search not completed\n" SUMMARY("1")

static void read_report(ProcessEnd end, int code, const char *output, PanReport *report)
{
    g_auto(ProcessResult) result = {.end = end, .code = code, .output = g_string_new(output)};
    pan_report_read(&result, report);
}

static void test_outcomes(void)
{
    static const struct {
        const char *output;
        int status;
        PanOutcome outcome;
    } CASES[] = {
        {SUMMARY("0"), 0, PAN_HOLDS},
        {SUMMARY("0") "unreached in init\n\tf:1, state 1, \"pan: out of memory\"\n", 0, PAN_HOLDS},
        {SUMMARY("0"), 1, PAN_CONFUSED},
        {SUMMARY("10"), 0, PAN_CONFUSED},
        {"", 0, PAN_CONFUSED},
        {"error: max search depth too small\n" SUMMARY("0"), 0, PAN_NEEDS_DEPTH},
        {"error: max search depth too small\n" FAILED("invalid end state"), 0, PAN_DEADLOCK},
        {"pan: out of memory\n" SUMMARY("0"), 0, PAN_OUT_OF_MEMORY},
        {"pan: resizing hashtable to -w20.. pan: out of memory\n" SUMMARY("0"), 0,
         PAN_OUT_OF_MEMORY},
        {"pan: resizing hashtable to -w20..  done\n" SUMMARY("0"), 0, PAN_HOLDS},
        {"Interrupted\nWarning: Search not completed\n" SUMMARY("0"), 0, PAN_INTERRUPTED},
        {"Warning: Search not completed\n" SUMMARY("0"), 0, PAN_CONFUSED},
        {"warning: never claim + accept labels requires -a flag to fully verify\n" SUMMARY("0"), 0,
         PAN_CONFUSED},
        {"pan: error, VECTORSZ too small, recompile\n" FAILED("aborting"), 0, PAN_NEEDS_VECTOR},
        {"pan: error: too many processes -- current max is 6 procs\n", 1, PAN_NEEDS_NFAIR},
        {FAILED("too many processes"), 0, PAN_TOO_MANY},
        {FAILED("assertion violated - invalid array index"), 0, PAN_BAD_INDEX},
        {FAILED("assertion violated poll"), 0, PAN_ASSERTION},
        {FAILED("error to poll rendezvous channel"), 0, PAN_MODEL_ERROR},
        {FAILED("xs chans cannot be used for rv"), 0, PAN_NEEDS_FULL_SEARCH},
        {FAILED("bad forward move"), 0, PAN_CONFUSED},
    };
    g_auto(PanReport) report = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_test_message("%s", CASES[i].output);
        read_report(PROCESS_EXITED, CASES[i].status, CASES[i].output, &report);
        g_assert_cmpint(report.outcome, ==, CASES[i].outcome);
    }
}

static void test_an_ended_process_never_holds(void)
{
    g_auto(PanReport) report = {0};
    read_report(PROCESS_SIGNALLED, SIGFPE, SUMMARY("0"), &report);
    g_assert_cmpint(report.outcome, ==, PAN_DIVISION);
    read_report(PROCESS_SIGNALLED, SIGSEGV, SUMMARY("0"), &report);
    g_assert_cmpint(report.outcome, ==, PAN_CRASHED);
    read_report(PROCESS_OUT_OF_CPU, 0, SUMMARY("0"), &report);
    g_assert_cmpint(report.outcome, ==, PAN_INTERRUPTED);
}

static void test_figures(void)
{
    g_auto(PanReport) report = {0};
    read_report(PROCESS_EXITED, 0, FAILED("assertion violated (x==1)"), &report);
    g_assert_cmpstr(report.message, ==, "assertion violated (x==1)");
    g_assert_cmpint(report.states, ==, 123456780);
    g_assert_cmpint(report.depth, ==, 9999);
    g_assert_cmpint(report.vector, ==, 28);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pan_report/outcomes", test_outcomes);
    g_test_add_func("/pan_report/an_ended_process_never_holds", test_an_ended_process_never_holds);
    g_test_add_func("/pan_report/figures", test_figures);
    return g_test_run();
}
