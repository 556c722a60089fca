#include "checkers/lint.h"

#include "spind/fault.h"

#include <string.h>

static void add_plain_error(const Job *job, Verdict *verdict)
{
    cJSON *diagnostic = verdict_add_diagnostic(verdict);
    const char *file = verdict->file ? verdict->file : job->entry, *detail = verdict->detail;
    bool names_file =
        g_str_has_prefix(detail, file) && g_str_has_prefix(detail + strlen(file), ": ");
    json_set_text(diagnostic, "severity", "error");
    json_set_text(diagnostic, "message", names_file ? detail + strlen(file) + 2 : detail);
    json_set_text(diagnostic, "file", file);
}

/* Several tests can meet the same fault, which `seen` lets through once. */
static void collect(const Job *job, Verdict *verdict, GHashTable *seen, cJSON *into)
{
    bool explained = false;
    json_each (diagnostic, json_get(verdict->evidence, "diagnostics"))
        explained |= json_is(diagnostic, "severity", "error");
    if (verdict->outcome == VERDICT_ERROR && !explained)
        add_plain_error(job, verdict);
    json_each (diagnostic, json_get(verdict->evidence, "diagnostics"))
        if (g_hash_table_add(seen, json_print(diagnostic)))
            cJSON_AddItemToArray(into, cJSON_Duplicate(diagnostic, true));
}

bool lint_task(Job *job, const Checker *checker, cJSON *reply, GError **error)
{
    g_autoptr(Plan) plan = plan_new();
    g_autoptr(GError) failure = NULL;
    if (!(checker->lint ? checker->lint : checker->open)(job, plan, &failure))
        verdict_error(&plan->failure, failure);
    if (job->postponed || job_is_cancelled(job))
        return fault(error, FAULT_CANCELLED, "cancelled");
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    cJSON *diagnostics = json_set_array(reply, "diagnostics");
    collect(job, &plan->failure, seen, diagnostics);
    bool partial = false;
    for (guint i = 0; !failure && i < plan->tests->len; i++) {
        Test *test = plan->tests->pdata[i];
        partial |= !checker->lint && test->check;
        collect(job, &test->verdict, seen, diagnostics);
    }
    json_set_flag(reply, "partial", partial);
    return true;
}
