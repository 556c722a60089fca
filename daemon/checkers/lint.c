#include "checkers/lint.h"

#include "spind/fault.h"

#define MOST_VERDICTS 1000

static void add_plain_error(const Job *job, Verdict *verdict)
{
    const FaultPlace *place = fault_place(verdict->error);
    cJSON *diagnostic = verdict_add_diagnostic(verdict);
    json_set_text(diagnostic, "severity", "error");
    json_set_text(diagnostic, "message", place ? place->cause : verdict->detail);
    json_set_text(diagnostic, "file", verdict->file ? verdict->file : job->entry);
    if (verdict->line)
        json_set_number(diagnostic, "line", verdict->line);
    if (verdict->column)
        json_set_number(diagnostic, "column", verdict->column);
    if (place && place->key)
        json_set_text(diagnostic, "key", place->key);
    if (place && place->character)
        json_set_number(diagnostic, "character", place->character);
}

/* Only the test at index `shown` brings its evidence, which is large. */
static void add_verdicts(const Plan *plan, gint64 shown, cJSON *verdicts)
{
    for (guint i = 0; i < plan->tests->len; i++) {
        const Test *test = plan->tests->pdata[i];
        const Verdict *verdict = &test->verdict;
        bool decided = verdict->outcome == VERDICT_HOLDS || verdict->outcome == VERDICT_VIOLATED;
        if (!decided || (i >= MOST_VERDICTS && i != shown))
            continue;
        cJSON *entry = json_append_object(verdicts);
        json_set_text(entry, "test", test->name);
        json_set_flag(entry, "actual", verdict->outcome == VERDICT_HOLDS);
        if (i == shown) {
            json_set_text(entry, "detail", verdict->detail);
            json_set_copy(entry, "evidence", verdict->evidence);
        }
    }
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
    gint64 shown = json_int(job->request->head, "shown", -1);
    if (!failure && shown >= 0) {
        add_verdicts(plan, shown, json_set_array(reply, "verdicts"));
        json_set_copy(reply, "reading", json_get(plan->info, "reading"));
    }
    return true;
}

Message *lint_unreadable(const Job *job, GError **error)
{
    g_auto(Verdict) verdict = {0};
    verdict_error(&verdict, *error);
    g_clear_error(error);
    add_plain_error(job, &verdict);
    Message *reply = message_new(NULL);
    json_set_copy(reply->head, "diagnostics", json_get(verdict.evidence, "diagnostics"));
    return reply;
}
