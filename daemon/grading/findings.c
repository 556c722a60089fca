#include "grading/findings.h"

#include <string.h>

static TestStatus status_of(const cJSON *result)
{
    /* The other kinds of ERROR are limits and faults of ours. */
    static const char *const REFUSALS[] = {"input", "syntax", "embedded-c", NULL};
    const char *kind = json_text_or_empty(result, "kind");
    return json_is(result, "status", "PASS")   ? TEST_PASSED
           : json_is(result, "status", "FAIL") ? TEST_FAILED
           : strcmp(kind, "runtime") == 0      ? TEST_CRASHED
           : g_strv_contains(REFUSALS, kind)   ? TEST_REFUSED
                                               : TEST_UNDECIDED;
}

static bool has_line(const cJSON *lines, const cJSON *line)
{
    json_each (other, lines)
        if (cJSON_Compare(other, line, true))
            return true;
    return false;
}

static TestResult read_result(const cJSON *result, const cJSON *test, const cJSON *doubt)
{
    TestResult read = {
        .name = json_text(result, "test"),
        .status = status_of(result),
        .kind = json_text(result, "kind"),
        .detail = json_text_or_empty(result, "detail"),
        .blames_answer = json_flag(result, "own"),
        .required = json_flag(test, "required"),
        .profiled = json_get(test, "profile"),
        .points = json_number(test, "points", 1),
        .violation = json_text(test, "violation"),
        .suspicions = g_ptr_array_new(),
    };
    json_each (line, json_get(result, "suspicions"))
        if (read.status == TEST_PASSED && !has_line(json_get(test, "suspicions"), line))
            g_ptr_array_add(read.suspicions, line->valuestring);
    if (read.status == TEST_PASSED && cJSON_IsString(doubt))
        g_ptr_array_add(read.suspicions, doubt->valuestring);
    return read;
}

static void test_result_clear(void *result)
{
    g_ptr_array_unref(((TestResult *)result)->suspicions);
}

static GArray *read_results(const cJSON *results, const cJSON *tests, const cJSON *doubts)
{
    GArray *read = g_array_new(false, false, sizeof(TestResult));
    g_array_set_clear_func(read, test_result_clear);
    if (!json_first(results))
        return read;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (test, tests)
        g_hash_table_insert(by_name, (char *)json_text_or_empty(test, "name"), test);
    json_each (result, results) {
        const char *name = json_text_or_empty(result, "test");
        TestResult one =
            read_result(result, g_hash_table_lookup(by_name, name), json_get(doubts, name));
        g_array_append_val(read, one);
    }
    return read;
}

static TraceCount read_count(const cJSON *traces, const char *right, const char *all,
                             const char *share)
{
    TraceCount count = {json_int(traces, right, 0), json_int(traces, all, 1), 0};
    count.share = json_number(traces, share, (double)count.right / count.all);
    return count;
}

Findings findings_read(const cJSON *info, const cJSON *results, const cJSON *resolved)
{
    const cJSON *traces = json_get(info, "traces"), *own = json_get(info, "own_tests");
    const cJSON *behaviour = json_get(info, "behaviour");
    Findings findings = {
        .tests = read_results(results, json_get(resolved, "tests"), json_get(info, "doubts")),
        .ambiguity = json_text(info, "problem") ? json_text(info, "detail") : NULL,
        .relation = json_text(info, "relation"),
        .accepted = read_count(traces, "accepted", "true", "accepted_share"),
        .rejected = read_count(traces, "rejected", "false", "rejected_share"),
        .behaviour = {.doubt = json_text(behaviour, "doubt"),
                      .holds = json_flag(behaviour, "holds"),
                      .lenient = json_flag(behaviour, "lenient"),
                      .caught = json_int(behaviour, "caught", 0),
                      .broken = json_int(behaviour, "broken", 0)},
        .constant = json_flag(info, "constant"),
        .own = {.count = json_int(own, "count", 0),
                .expected_true = json_int(own, "true", 0),
                .agreeing = json_int(own, "agreeing", 0),
                .wrong = cJSON_GetArraySize(json_get(own, "contradicting")),
                .broken = cJSON_GetArraySize(json_get(own, "broken")),
                .mutants = json_int(own, "mutants", -1),
                .exposed = json_int(own, "exposed", 0),
                .any_failing = json_first(json_get(own, "failing"))},
        .notes = g_ptr_array_new(),
    };
    json_each (note, json_get(info, "notes"))
        g_ptr_array_add(findings.notes, note->valuestring);
    return findings;
}

void findings_clear(Findings *findings)
{
    g_array_unref(findings->tests);
    g_ptr_array_unref(findings->notes);
}
