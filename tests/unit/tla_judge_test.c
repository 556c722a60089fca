/* Judges output recorded from real TLC by tests/data/tla/record.sh, so it needs no Java. */
#include "checkers/tla/judge.h"

#include <string.h>

#define DATA TEST_DATA "/tla/"

static char *read_text(const char *folder, const char *name, const char *extension)
{
    g_autofree char *path = g_strconcat(DATA, folder, "/", name, extension, NULL);
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static TlaSpec *gather(const char *name)
{
    g_autoptr(Files) files = files_new();
    g_autoptr(GDir) folder = g_dir_open(DATA "specs", 0, NULL);
    for (const char *file; (file = g_dir_read_name(folder));) {
        g_autofree char *text = read_text("specs", file, "");
        files_put_text(files, file, text);
    }
    g_autofree char *model = g_strconcat(name, ".tla", NULL);
    g_autofree char *config = g_strconcat(name, ".cfg", NULL);
    return tla_spec_gather(&(Job){.files = files}, model, config, NULL, false, NULL);
}

static Verdict judge_text(const char *name, const char *text, int depth)
{
    g_autoptr(TlaSpec) spec = gather(name);
    g_autoptr(TlcOutput) output = tlc_output_read(text);
    g_autoptr(GError) error = NULL;
    Verdict verdict = {0};
    if (!tla_judge(&(TlcRun){spec, output}, depth, &verdict, &error))
        verdict_error(&verdict, error);
    return verdict;
}

static Verdict judge(const char *version, const char *name, int depth)
{
    g_autofree char *text = read_text(version, name, ".txt");
    return judge_text(name, text, depth);
}

static void test_verdicts(const void *version)
{
    g_autofree char *text = read_text(".", "expected", ".json");
    g_autoptr(cJSON) cases = cJSON_Parse(text);
    g_assert_nonnull(json_first(cases));
    json_each (expected, cases) {
        g_auto(Verdict) verdict = judge(version, expected->string, 0);
        g_autofree char *start = g_strndup(verdict.detail, strlen(json_text(expected, "detail")));
        g_assert_cmpstr(start, ==, json_text(expected, "detail"));
        g_assert_cmpstr(verdict.kind, ==, json_text(expected, "kind"));
        g_assert_cmpint(verdict.outcome, ==,
                        !json_get(expected, "actual")   ? VERDICT_ERROR
                        : json_flag(expected, "actual") ? VERDICT_HOLDS
                                                        : VERDICT_VIOLATED);
    }
}

/* `expected` has ' for ", and ` for a " inside a string. */
static void assert_counterexample(const char *version, const char *name, const char *expected)
{
    g_auto(Verdict) verdict = judge(version, name, 0);
    g_autoptr(GString) text = g_string_new(expected);
    g_string_replace(text, "'", "\"", 0);
    g_string_replace(text, "`", "\\\"", 0);
    g_autofree char *actual = json_print(json_get(verdict.evidence, "counterexample"));
    g_assert_cmpstr(actual, ==, text->str);
}

#define LASSO_STEP(x) "{'file':'Lasso.tla','line':5,'text':'Next','changes':{'x':'" #x "'}}"

static void test_counterexamples(const void *version)
{
    assert_counterexample(version, "Initial", "{'initial':{'x':'0'},'steps':[]}");
    assert_counterexample(version, "Stutter", "{'initial':{'x':'0'},'steps':[],'stutter':true}");
    assert_counterexample(version, "Lasso",
                          "{'initial':{'x':'0'},'steps':[" LASSO_STEP(1) "," LASSO_STEP(
                              2) "," LASSO_STEP(3) "," LASSO_STEP(1) "],'cycle':1}");
    assert_counterexample(version, "Assertion",
                          "{'initial':{'x':'0','pc':'`First`'},'steps':[{'file':'Assertion.tla',"
                          "'line':6,'text':'First','changes':{'x':'1','pc':'`Second`'}}]}");
}

static void test_a_value_of_several_lines(const void *version)
{
    g_auto(Verdict) verdict = judge(version, "Invariant", 0);
    const cJSON *steps = json_get(json_get(verdict.evidence, "counterexample"), "steps");
    g_assert_cmpstr(json_text(json_get(cJSON_GetArrayItem(steps, 1), "changes"), "log"), ==,
                    "<< [before |-> 0, after |-> 1, why |-> \"a  step\"], "
                    "[before |-> 1, after |-> 2, why |-> \"a  step\"] >>");
}

static void test_depth(const void *version)
{
    static const char *const THREE_STEPS_DEEP[] = {"Holds", "Invariant", "Lasso"};
    for (size_t i = 0; i < G_N_ELEMENTS(THREE_STEPS_DEEP); i++) {
        g_auto(Verdict) within = judge(version, THREE_STEPS_DEEP[i], 3);
        g_auto(Verdict) beyond = judge(version, THREE_STEPS_DEEP[i], 2);
        g_assert_cmpint(within.outcome, !=, VERDICT_ERROR);
        g_assert_cmpstr(beyond.kind, ==, "limit");
    }
}

static void test_cut_output_gives_no_verdict(const void *version)
{
    static const char *const NAMES[] = {"Holds", "Lasso"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *text = read_text(version, NAMES[i], ".txt");
        for (size_t length = strlen(text) - 1; length > 20; length -= 19) {
            text[length] = '\0';
            g_auto(Verdict) verdict = judge_text(NAMES[i], text, 0);
            g_assert_cmpint(verdict.outcome, ==, VERDICT_ERROR);
        }
    }
}

/* Even whole lines of a successful run, in the middle of another's output, change nothing. */
static void test_imitated_success(const void *version)
{
    static const char *const NAMES[] = {"Exit", "Deadlock"}, *const KINDS[] = {"limit", "deadlock"};
    g_autofree char *success = read_text(version, "Holds", ".txt");
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *text = read_text(version, NAMES[i], ".txt");
        g_autoptr(GString) forged = g_string_new(text);
        g_string_insert(forged, strstr(text, "@!@!@STARTMSG 2199") - text, success);
        g_auto(Verdict) verdict = judge_text(NAMES[i], forged->str, 0);
        g_assert_cmpstr(verdict.kind, ==, KINDS[i]);
    }
}

int main(int argc, char **argv)
{
    static const char *const VERSIONS[] = {"2.16", "2.20"};
    static const struct {
        const char *name;
        GTestDataFunc run;
    } TESTS[] = {{"verdicts", test_verdicts},
                 {"counterexamples", test_counterexamples},
                 {"several-lines", test_a_value_of_several_lines},
                 {"depth", test_depth},
                 {"cut", test_cut_output_gives_no_verdict},
                 {"imitated", test_imitated_success}};
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(VERSIONS); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(TESTS); j++) {
            g_autofree char *path = g_strdup_printf("/tla/%s/%s", VERSIONS[i], TESTS[j].name);
            g_test_add_data_func(path, VERSIONS[i], TESTS[j].run);
        }
    }
    return g_test_run();
}
