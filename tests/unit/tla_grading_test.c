/* What grading does with TLA+ before and after TLC, so it needs no Java. */
#include "checkers/grading/behaviour.h"
#include "checkers/grading/hollow.h"
#include "checkers/grading/tla/fingerprint.h"
#include "checkers/grading/tla/quote.h"
#include "checkers/grading/tla/tour.h"
#include "checkers/grading/tla/witness.h"
#include "checkers/tla/shadows.h"
#include "grading/similar.h"

#include <string.h>

#define MESSAGE(code) "@!@!@STARTMSG " code ":0 @!@!@\n%s\n@!@!@ENDMSG " code " @!@!@\n"
#define LIVELY "facts whole chooses goes_on never_halts minds_halts"
#define INSIDE(level, p) "\nvalue\t" level "\ttelling\teither\tp = " p "\tin[p]"

static TlcOutput *toured(const char *report)
{
    g_autofree char *text = g_strdup_printf(MESSAGE("9008") MESSAGE("9005"), report, "0");
    return tlc_output_read(text);
}

static void test_doubts(void)
{
    static const char *const CASES[][2] = {
        {LIVELY INSIDE("3", "0") INSIDE("3", "1"), NULL},
        {LIVELY INSIDE("3", "a") INSIDE("3", "b") INSIDE("0", "arbiter"), NULL},
        {LIVELY " constrained" INSIDE("2", "0") INSIDE("2", "1"), NULL},
        {LIVELY INSIDE("3", "0") INSIDE("0", "1"),
         "for p = 1, `in[p]` never changes, unlike in the reference"},
        {LIVELY INSIDE("2", "0") INSIDE("3", "1"),
         "for p = 0, `in[p]` does not change again and again, unlike in the reference"},
        {"facts whole chooses goes_on minds_halts" INSIDE("3", "0") INSIDE("3", "1"),
         "idle steps hide a deadlock: the spec halts where the reference never does"},
        {"facts chooses" INSIDE("0", "0") INSIDE("0", "1"), HOLLOW_TOO_LARGE},
    };
    g_autoptr(TlcOutput) reference = toured(CASES[0][0]);
    g_autoptr(cJSON) profile = tour_profile(reference, "Check");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(TlcOutput) answer = toured(CASES[i][0]);
        g_autofree char *doubt = tour_doubt(profile, answer);
        g_assert_cmpstr(doubt, ==, CASES[i][1]);
    }
}

/* Leaves the two files in `files`. */
static TlaSpec *spec_of(Files *files, const char *config, const char *module)
{
    files_put_text(files, "C.cfg", config);
    files_put_text(files, "C.tla", module);
    return tla_spec_gather(&(Job){.files = files}, "C.tla", "C.cfg", NULL, true, NULL);
}

static void test_shadows(void)
{
    g_autoptr(Files) files = files_new();
    g_autoptr(TlaSpec) spec =
        spec_of(files, "INVARIANT s",
                "---- MODULE C ----\ns == [s |-> 1..s, t |-> r.s] /\\ [A]_s /\\ WF_s(A) "
                "/\\ f[s :> 1] /\\ M!s /\\ \"s\" \\in S\\s\n====");
    g_autoptr(TlcOutput) output = tlc_output_read(
        "line 2, col 1 to line 2, col 1 of module C\n\nMultiply-defined symbol 's': this\n\n"
        "line 9, col 1 to line 9, col 1 of module Work\n\nMultiply-defined symbol 'r': this\n");
    g_assert_true(tla_shadows_learn(spec, output));
    g_assert_false(tla_shadows_learn(spec, output));
    tla_shadows_respell(spec, files);
    g_assert_cmpstr(g_bytes_get_data(files_get(files, "C.cfg"), NULL), ==, "INVARIANT s_Spind");
    g_assert_cmpstr(
        g_bytes_get_data(files_get(files, "C.tla"), NULL), ==,
        "---- MODULE C ----\ns_Spind == [s |-> 1..s_Spind, t |-> r.s] /\\ [A]_s_Spind "
        "/\\ WF_s_Spind(A) /\\ f[s_Spind :> 1] /\\ M!s /\\ \"s\" \\in S\\s_Spind\n====");
}

static void test_quotes(void)
{
    static const char *const CASES[][3] = {
        {"invariant", "Invariant B is violated", "B == /\\ x > 0 /\\ y"},
        {"ltl", "temporal properties were violated", "L == <>x; M == []y"},
        {"deadlock", "B", NULL},
    };
    g_autoptr(Files) files = files_new();
    g_autoptr(TlaSpec) spec =
        spec_of(files, "PROPERTY L INVARIANTS A B PROPERTIES M",
                "---- MODULE C ----\nA == x\nB ==\n  /\\ x > 0 \\* secret\n  /\\ y\n"
                "L == <>x\nM == []y\n====");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Verdict) verdict = {0};
        verdict_violated(&verdict, CASES[i][0], "%s", CASES[i][1]);
        quote_violated(spec, &verdict);
        g_assert_cmpstr(json_text(verdict.evidence, "formula"), ==, CASES[i][2]);
    }
}

static cJSON *fingerprint_of(const char *body)
{
    g_autoptr(Files) files = files_new();
    g_autofree char *text = g_strconcat("---- MODULE W ----\n", body, "\n====\n", NULL);
    files_put_text(files, "W.tla", text);
    g_autoptr(cJSON) spec = cJSON_Parse("{\"own\": [\"W.tla\"]}");
    return tla_fingerprint(&(Job){.files = files, .spec = spec});
}

static void test_copies(void)
{
    static const char *const BODIES[] = {
        "Put(m) == Len(q) < 3 /\\ q' = Append(q, m) /\\ n' = n + 1 /\\ s' = s \\cup {m}\n"
        "Get == q # <<>> /\\ q' = Tail(q) /\\ t' = [t EXCEPT ![Head(q)] = TRUE] /\\ n' = n - 1",
        "Up == x < 9 /\\ x' = 2 * x /\\ y' \\in 1..x /\\ z' = ~z\n"
        "Down == x % 2 = 0 /\\ x' = x \\div 2 /\\ y' = IF z THEN 0 ELSE y /\\ z' \\in BOOLEAN",
        "Take == \\* mine\n  /\\ count' = count - 1\n  /\\ (<<>> # line)\n  /\\ line' = "
        "Tail(line)\n"
        "  /\\ got' = [got EXCEPT ![Head(line)] = TRUE]\n"
        "Give(x) ==\n  /\\ all' = all \\union {x}\n  /\\ count' = count + 1\n"
        "  /\\ line' = Append(line, x)\n  /\\ Len(line) < 3",
    };
    g_autoptr(cJSON) prints = cJSON_CreateArray();
    for (size_t i = 0; i < G_N_ELEMENTS(BODIES); i++)
        cJSON_AddItemToArray(prints, fingerprint_of(BODIES[i]));
    g_autoptr(cJSON) pairs = similar_pairs(prints);
    g_assert_cmpint(cJSON_GetArraySize(pairs), ==, 1);
    g_assert_cmpint(json_int(json_first(pairs), "first", -1), ==, 0);
    g_assert_cmpint(json_int(json_first(pairs), "second", -1), ==, 2);
    g_assert_cmpfloat(json_number(json_first(pairs), "share", 0), ==, 1);
}

static void test_witness(void)
{
    g_autoptr(cJSON)
        info = cJSON_CreateObject(),
        counterexample = cJSON_Parse(
            "{\"initial\": {\"x\": \"0\", \"secret\": \"0\"}, \"cycle\": 2, \"steps\": ["
            "{\"changes\": {\"secret\": \"1\"}}, {\"changes\": {\"x\": \"1\"}}, {\"changes\": "
            "{}}]}");
    witness_add(info, counterexample, (char *[]){"x", NULL});
    g_autofree char *witness = json_print(json_get(info, "witness"));
    g_assert_cmpstr(
        witness, ==,
        "{\"prefix\":[{\"x = 0\":1,\"x = 1\":0}],\"loop\":[{\"x = 1\":1,\"x = 0\":0}]}");
}

/* `results` has one for the reference, and then one for each mutant. */
static ProbeResult look_up(void *results, TrialModel model)
{
    return ((ProbeResult *)results)[model.mutant + 1];
}

static char *judge(Job *job, ProbeResult *results)
{
    g_autoptr(Plan) plan = plan_new();
    return json_print(behaviour_judge((Candidate){job, look_up, results}, plan));
}

static void test_behaviour(void)
{
    const ProbeResult yes = PROBE_HOLDS, no = PROBE_VIOLATED;
    g_autoptr(cJSON) task = cJSON_Parse("{\"yardstick\": {\"model\": \"W.tla\", \"broken\": []}}");
    Job job = {.task = task};
    ProbeResult teachers[] = {yes, no, yes, no, PROBE_UNCHANGED};
    behaviour_list_mutants((Candidate){&job, look_up, teachers}, json_get(task, "yardstick"), 0, 9,
                           9);
    g_autofree char *half = judge(&job, (ProbeResult[]){yes, no, no, yes});
    g_assert_cmpstr(half, ==, "{\"holds\":true,\"caught\":1,\"broken\":2}");
    g_autofree char *unfinished = judge(&job, (ProbeResult[]){yes, no, no, PROBE_UNFINISHED});
    g_assert_nonnull(strstr(unfinished, "doubt"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tla/grading/doubts", test_doubts);
    g_test_add_func("/tla/grading/shadows", test_shadows);
    g_test_add_func("/tla/grading/quotes", test_quotes);
    g_test_add_func("/tla/grading/copies", test_copies);
    g_test_add_func("/tla/grading/witness", test_witness);
    g_test_add_func("/tla/grading/behaviour", test_behaviour);
    return g_test_run();
}
