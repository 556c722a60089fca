#include "checkers/grading/rubric.h"

#include "checkers/grading/reference.h"
#include "checkers/ltl_budget.h"
#include "checkers/task_file.h"
#include "checkers/trace/decide.h"
#include "grading/terms.h"
#include "ltl/compare.h"
#include "ltl/print.h"

static bool passes_own_tests(Job *job, const Reference *reference, GError **error)
{
    const GPtrArray *tests = reference->plan->tests;
    g_autoptr(GArray) questions = trace_questions_new();
    for (guint i = 0; i < tests->len; i++)
        trace_questions_add(questions, reference->task->formula, reference->task->lassos->pdata[i]);
    if (!trace_decide(job, questions, error))
        return false;
    g_autoptr(GString) failed = g_string_new(NULL);
    for (guint i = 0; i < tests->len; i++) {
        TraceQuestion *question = &g_array_index(questions, TraceQuestion, i);
        const Test *test = tests->pdata[i];
        if (question->error) {
            g_propagate_error(error, g_steal_pointer(&question->error));
            return false;
        }
        if (question->holds != test->expected)
            g_string_append_printf(failed, "%s%s", failed->len ? ", " : "", test->name);
    }
    return !failed->len || task_refuse(job->entry, "tests", error,
                                       "the reference fails its own tests: %s", failed->str);
}

bool rubric_validate(Job *job, Plan *plan, GError **error)
{
    static const char *const NO_KEYS[] = {NULL};
    if (!terms_describe(job->entry, job->task, plan->info, error))
        return false;
    if (json_flag(job->spec, "whole"))
        json_set_copy(plan->info, "resolved", job->task);
    if (json_get(job->task, "model"))
        return task_refuse(job->entry, "model", error,
                           "must be the path of a Promela or TLA+ file");
    if (json_is(plan->info, "kind", "manual"))
        return true;
    if (json_is(plan->info, "kind", "open")) {
        g_autoptr(Plan) examples = plan_new();
        examples->may_be_empty = true;
        return task_read_tests(job->entry, job->task, NO_KEYS, NO_KEYS, examples, error);
    }
    Reference *reference = reference_for(job, job->entry, error);
    return reference && passes_own_tests(job, reference, error) &&
           (json_number(plan->info, "test_points", 0) == 0 ||
            reference_mistakes(job, reference, error));
}

typedef struct {
    const Reference *reference;
    const LtlBudget *budget;
    cJSON *survivors, *proposals;
    GArray *examples; /* the proposals so far */
    GPtrArray *lassos;
} Review;

static bool has_test(const Reference *reference, const char *name)
{
    json_each (test, json_get(reference->json, "tests"))
        if (json_is(test, "name", name))
            return true;
    return false;
}

static const Example *propose(Review *review, const LtlMutant *mutant, GError **error)
{
    const Reference *reference = review->reference;
    g_auto(LtlComparison) comparison = {0};
    if (!ltl_compare(mutant->formula, reference->task->formula, reference->assume, review->budget,
                     &comparison, error))
        return NULL;
    bool expected = !comparison.only_answer;
    LtlLasso *trace = ltl_lasso_copy(expected ? comparison.only_reference : comparison.only_answer);
    g_ptr_array_add(review->lassos, trace);

    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, "%s-%u", mutant->rule, review->lassos->len);
    while (has_test(reference, name->str))
        g_string_append_c(name, 'b');
    cJSON *test = json_append_object(review->proposals);
    json_set_text(test, "name", name->str);
    json_set_flag(test, "expected", expected);
    reference_write_trace(test, reference->task->pool, trace);
    g_array_append_val(review->examples, ((Example){json_text(test, "name"), trace, expected, 1}));
    return &g_array_index(review->examples, Example, review->examples->len - 1);
}

static bool describe_survivor(Review *review, const LtlMutant *mutant, GError **error)
{
    const Example *catching;
    if (!examples_expose(review->examples, mutant->formula, review->budget, &catching, error) ||
        (!catching && !(catching = propose(review, mutant, error))))
        return false;
    g_autofree char *text = ltl_print(mutant->formula);
    cJSON *survivor = json_append_object(review->survivors);
    json_set_text(survivor, "formula", text);
    json_set_text(survivor, "misconception", mutant->misconception);
    json_set_text(survivor, "caught_by", catching->name);
    return true;
}

bool rubric_review(Job *job, Plan *plan, GError **error)
{
    if (!rubric_validate(job, plan, error))
        return false;
    if (!json_is(plan->info, "kind", "formula"))
        return true;
    Reference *reference = reference_for(job, job->entry, error);
    const Mistakes *mistakes = reference ? reference_mistakes(job, reference, error) : NULL;
    if (!mistakes)
        return false;
    json_set_number(plan->info, "mutants", mistakes->mutants->len);

    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_compare");
    LtlBudget budget = ltl_budget_of(&clock);
    g_autoptr(GArray) written =
        g_array_set_size(g_array_copy(reference->examples), reference->written);
    g_autoptr(GPtrArray) surviving = mistakes_surviving(mistakes, written, NULL, &budget, error);
    g_autoptr(GArray) examples = examples_new();
    g_autoptr(GPtrArray) lassos = g_ptr_array_new_with_free_func((GDestroyNotify)ltl_lasso_free);
    cJSON *survivors = json_set_array(plan->info, "survivors");
    Review review = {reference, &budget, survivors, json_set_array(plan->info, "proposals"),
                     examples,  lassos};
    for (guint i = 0; !*error && i < surviving->len; i++)
        describe_survivor(&review, surviving->pdata[i], error);
    return stage_clock_stop(&clock, error);
}
