#include "checkers/grading/reference.h"

#include "checkers/ltl_budget.h"
#include "ltl/compare.h"
#include "ltl/evaluate.h"
#include "ltl/parse.h"
#include "spind/json_file.h"
#include "worker/memo.h"

/* Estimates for the memo. */
#define BYTES_PER_FILE_BYTE 20
#define BYTES_PER_MUTANT_NODE 256
#define LEAST_BYTES 16384

static void reference_free(Reference *reference)
{
    g_clear_pointer(&reference->mistakes, mistakes_free);
    g_clear_error(&reference->too_hard);
    for (int outcome = 0; outcome < 2; outcome++)
        g_clear_pointer(&reference->generated[outcome], ltl_lasso_free);
    g_array_unref(reference->examples);
    g_clear_pointer(&reference->task, trace_task_free);
    plan_free(reference->plan);
    cJSON_Delete(reference->json);
    g_free(reference);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reference, reference_free)

TraceTask *reference_read_task(const char *file, const cJSON *json, Plan *plan, GError **error)
{
    plan->may_be_empty = true;
    return trace_task_read(file, json, plan, error);
}

static bool choose_examples(Reference *reference, const char *file, const LtlBudget *budget,
                            GError **error)
{
    const Ltl *formula = reference->task->formula;
    bool covered[2] = {false, false};
    for (guint i = 0; i < reference->plan->tests->len; i++) {
        const Test *test = reference->plan->tests->pdata[i];
        Example example = {test->name, reference->task->lassos->pdata[i], test->expected,
                           json_number(test->source, "points", 1)};
        bool counts = true;
        if (reference->assume &&
            !ltl_check(reference->assume, example.lasso, budget, &counts, error))
            return false;
        if (counts) {
            g_array_append_val(reference->examples, example);
            covered[test->expected] = true;
        }
    }
    reference->written = reference->examples->len;
    for (int outcome = 0; outcome < 2; outcome++) {
        LtlLasso **trace = &reference->generated[outcome];
        if (covered[outcome])
            continue;
        if (!ltl_satisfy(ltl_and(outcome ? formula : ltl_not(formula), reference->assume), budget,
                         trace, error))
            return false;
        if (!*trace)
            return fault_in(error, FAULT_INPUT, file,
                            "formula: the reference is constant: it %s no trace%s",
                            outcome ? "accepts" : "rejects",
                            reference->assume ? " that satisfies \"assume\"" : "");
        Example example = {outcome ? "(generated, true)" : "(generated, false)", *trace, outcome,
                           1};
        g_array_append_val(reference->examples, example);
    }
    return true;
}

static bool prepare(Job *job, Reference *reference, const char *file, GError **error)
{
    reference->task = reference_read_task(file, reference->json, reference->plan, error);
    if (!reference->task)
        return false;
    const char *assume = json_text(reference->json, "assume");
    if (assume && !(reference->assume = ltl_parse(reference->task->pool, assume, NULL, error))) {
        fault_nest(error, file, "assume");
        return false;
    }
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_satisfy");
    LtlBudget budget = ltl_budget_of(&clock);
    choose_examples(reference, file, &budget, error);
    return stage_clock_stop(&clock, error);
}

Reference *reference_for(Job *job, const char *path, GError **error)
{
    GBytes *content = job_file(job, path ? path : "", error);
    Reference *known = content ? memo_find(job, content) : NULL;
    if (known || !content)
        return known;
    g_autoptr(Reference) reference = g_new(Reference, 1);
    *reference = (Reference){.json = json_file_parse(content, path, error),
                             .plan = plan_new(),
                             .examples = examples_new()};
    if (!reference->json ||
        (!json_flag(reference->json, "open") && !prepare(job, reference, path, error)))
        return NULL;
    memo_keep(job, content, reference, (GDestroyNotify)reference_free);
    memo_charge(job, LEAST_BYTES + g_bytes_get_size(content) * BYTES_PER_FILE_BYTE);
    return g_steal_pointer(&reference);
}

Mistakes *reference_mistakes(Job *job, Reference *reference, GError **error)
{
    if (reference->mistakes)
        return reference->mistakes;
    if (reference->too_hard) {
        g_propagate_error(error, g_error_copy(reference->too_hard));
        return NULL;
    }
    if (reference->slow && job->quick) {
        job_postpone(job, NULL, error);
        return NULL;
    }
    const Ltl *formula = reference->task->formula;
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_mutants");
    LtlBudget budget = ltl_budget_of(&clock);
    reference->mistakes = mistakes_new(formula, reference->assume, &budget, error);
    memo_charge(job, (size_t)formula->size * formula->size * BYTES_PER_MUTANT_NODE);
    if (!stage_clock_stop(&clock, error) && g_error_matches(*error, FAULT, FAULT_LIMIT))
        reference->too_hard = g_error_copy(*error);
    reference->slow = job->postponed != NULL;
    return reference->mistakes;
}

void reference_write_trace(cJSON *into, const LtlPool *pool, const LtlLasso *lasso)
{
    cJSON *prefix = json_set_array(into, "prefix"), *loop = json_set_array(into, "loop");
    for (size_t moment = 0; moment < lasso->length; moment++) {
        cJSON *state = json_append_object(moment < lasso->prefix ? prefix : loop);
        for (unsigned atom = 0; atom < lasso->atoms; atom++)
            cJSON_AddNumberToObject(state, ltl_atom_text(pool, atom),
                                    ltl_lasso_get(lasso, moment, atom));
    }
}
