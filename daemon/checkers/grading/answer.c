#include "checkers/grading/answer.h"

#include "checkers/grading/own_task.h"
#include "checkers/grading/reference.h"
#include "checkers/ltl_budget.h"
#include "checkers/trace/decide.h"
#include "grading/renaming.h"
#include "ltl/compare.h"
#include "ltl/evaluate.h"
#include "ltl/print.h"
#include "spind/text.h"
#include "worker/memo.h"

#include <string.h>

#define MOST_NAMES 50 /* in one list of tests */
#define LONGEST_FORMULA 2000
#define BYTES_PER_NODE 128 /* that an answer leaves in the reference's pool, for the memo */

typedef struct {
    Job *job;
    Reference *reference;
    OwnTask own;
    cJSON *info;

    /* For a formula exercise these are over the rubric's predicates. */
    const Ltl *formula;
    GPtrArray *lassos;
    bool equivalent;

    /* Where the formula and the reference answer for each of the student's tests. */
    GArray *questions;
    guint first_own, first_of_reference;
} Answer;

static void answer_clear(Answer *answer)
{
    g_clear_pointer(&answer->lassos, g_ptr_array_unref);
    g_array_unref(answer->questions);
    own_task_clear(&answer->own);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answer, answer_clear)

static bool holds(const Answer *answer, guint question)
{
    return g_array_index(answer->questions, TraceQuestion, question).holds;
}

static void add_name(cJSON *names, const char *name)
{
    if (cJSON_GetArraySize(names) < MOST_NAMES)
        json_append_text(names, name);
}

static void ask_own_tests(Answer *answer, const Ltl *formula)
{
    for (guint i = 0; i < answer->lassos->len; i++)
        trace_questions_add(answer->questions, formula, answer->lassos->pdata[i]);
}

static bool decide(Answer *answer, GError **error)
{
    if (!trace_decide(answer->job, answer->questions, error))
        return false;
    for (guint i = 0; i < answer->questions->len; i++) {
        GError **failure = &g_array_index(answer->questions, TraceQuestion, i).error;
        if (*failure) {
            g_propagate_error(error, g_steal_pointer(failure));
            return false;
        }
    }
    return true;
}

/* Sorts the student's tests that satisfy `assume`. Each Example gets the reference's verdict. */
static bool sort_own_tests(Answer *answer, const LtlBudget *budget, GArray *agreeing,
                           GArray *mislabelled, GError **error)
{
    const Ltl *assume = answer->reference->assume;
    cJSON *own = json_set_object(answer->info, "own_tests");
    cJSON *failing = json_set_array(own, "failing");
    cJSON *contradicting = answer->reference->task ? json_set_array(own, "contradicting") : NULL;
    int expected_true = 0;
    for (guint i = 0; i < answer->lassos->len; i++) {
        const Test *test = answer->own.plan->tests->pdata[i];
        Example example = {test->name, answer->lassos->pdata[i],
                           holds(answer, answer->first_of_reference + i), 1};
        bool counts = true;
        if (assume && !ltl_check(assume, example.lasso, budget, &counts, error))
            return false;
        expected_true += test->expected;
        if (holds(answer, answer->first_own + i) != test->expected)
            add_name(failing, test->name);
        if (counts)
            g_array_append_val(example.expected == test->expected ? agreeing : mislabelled,
                               example);
        if (counts && example.expected != test->expected && contradicting)
            add_name(contradicting, test->name);
    }
    if (json_first(answer->own.flaws))
        json_set_copy(own, "broken", answer->own.flaws);
    json_set_number(own, "count", answer->lassos->len);
    json_set_number(own, "true", expected_true);
    json_set_number(own, "agreeing", agreeing->len);
    return true;
}

static void count_exposed(cJSON *own, const Mistakes *mistakes, const GPtrArray *surviving)
{
    json_set_number(own, "mutants", mistakes->mutants->len);
    json_set_number(own, "exposed", mistakes->mutants->len - surviving->len);
    cJSON *missed = json_set_array(own, "missed");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < surviving->len; i++) {
        const char *misconception = ((const LtlMutant *)surviving->pdata[i])->misconception;
        if (g_hash_table_add(seen, (char *)misconception))
            json_append_text(missed, misconception);
    }
}

/* `mistakes` is NULL where tests earn no points. */
static bool judge_own_tests(Answer *answer, const Mistakes *mistakes, GError **error)
{
    StageClock clock = stage_clock_start(answer->job, STAGE_VERIFY, "ltl_evaluate");
    LtlBudget budget = ltl_budget_of(&clock);
    g_autoptr(GArray) agreeing = examples_new(), mislabelled = examples_new();
    g_autoptr(GPtrArray) surviving =
        sort_own_tests(answer, &budget, agreeing, mislabelled, error) && mistakes
            ? mistakes_surviving(mistakes, agreeing, mislabelled, &budget, error)
            : NULL;
    if (surviving)
        count_exposed(json_get(answer->info, "own_tests"), mistakes, surviving);
    return stage_clock_stop(&clock, error);
}

static bool tests_earn_points(const Answer *answer)
{
    return json_number(answer->reference->json, "test_points", 0) > 0;
}

static bool examine_open(Answer *answer, GError **error)
{
    const Ltl *formula = answer->own.task->formula;
    answer->lassos = g_ptr_array_ref(answer->own.task->lassos);
    ask_own_tests(answer, formula);
    if (!decide(answer, error))
        return false;
    StageClock clock = stage_clock_start(answer->job, STAGE_TRANSLATE, "ltl_satisfy");
    LtlBudget budget = ltl_budget_of(&clock);
    bool seen[2] = {false, false};
    for (guint i = 0; i < answer->questions->len; i++)
        seen[holds(answer, i)] = true;
    for (int outcome = 0; outcome < 2 && !*error; outcome++) {
        g_autoptr(LtlLasso) trace = NULL;
        if (!seen[outcome])
            ltl_satisfy(outcome ? formula : ltl_not(formula), &budget, &trace, error);
        seen[outcome] |= trace != NULL;
    }
    bool constant = !seen[false] || !seen[true];
    json_set_flag(answer->info, "constant", constant);
    g_autoptr(Mistakes) mistakes = !*error && !constant && tests_earn_points(answer)
                                       ? mistakes_new(formula, NULL, &budget, error)
                                       : NULL;
    return stage_clock_stop(&clock, error) && judge_own_tests(answer, mistakes, error);
}

static bool compare(Answer *answer, GError **error)
{
    const Reference *reference = answer->reference;
    StageClock clock = stage_clock_start(answer->job, STAGE_TRANSLATE, "ltl_compare");
    LtlBudget budget = ltl_budget_of(&clock);
    g_auto(LtlComparison) comparison = {0};
    ltl_compare(answer->formula, reference->task->formula, reference->assume, &budget, &comparison,
                error);
    if (!stage_clock_stop(&clock, error))
        return false;
    json_set_text(answer->info, "relation", ltl_relation_name(comparison.relation));
    answer->equivalent = comparison.relation == LTL_EQUIVALENT;
    if (answer->equivalent)
        return true;
    const LtlLasso *extra = comparison.only_answer, *lost = comparison.only_reference;
    const LtlLasso *witness = extra && (!lost || extra->length <= lost->length) ? extra : lost;
    reference_write_trace(json_set_object(answer->info, "witness"), reference->task->pool, witness);
    json_set_text(answer->info, "accepted_by", witness == extra ? "answer" : "reference");
    g_autofree char *normal = ltl_print(answer->formula);
    json_set_text(answer->info, "normal", normal);
    return true;
}

static bool count_traces(Answer *answer, GError **error)
{
    const GArray *examples = answer->reference->examples;
    g_autoptr(cJSON) traces = cJSON_CreateObject();
    cJSON *failed = json_set_array(traces, "failed");
    int all[2] = {0}, right[2] = {0};
    double worth[2] = {0}, earned[2] = {0};
    bool weighted = false;
    for (guint i = 0; i < examples->len; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        all[example->expected]++;
        worth[example->expected] += example->points;
        weighted |= example->points != 1;
        bool is_right = holds(answer, i) == example->expected;
        right[example->expected] += is_right;
        earned[example->expected] += is_right ? example->points : 0;
        if (!is_right)
            add_name(failed, example->name);
    }
    if (answer->equivalent)
        return !json_first(failed) ||
               fault(error, FAULT_INTERNAL, "an equivalent answer fails the teacher's test %s",
                     json_first(failed)->valuestring);
    json_set_number(traces, "accepted", right[true]);
    json_set_number(traces, "true", all[true]);
    json_set_number(traces, "rejected", right[false]);
    json_set_number(traces, "false", all[false]);
    for (int outcome = 0; outcome < 2; outcome++)
        if (weighted && worth[outcome] > 0)
            json_set_number(traces, outcome ? "accepted_share" : "rejected_share",
                            earned[outcome] / worth[outcome]);
    json_set(answer->info, "traces", g_steal_pointer(&traces));
    return true;
}

static bool run_traces(Answer *answer, GError **error)
{
    const Reference *reference = answer->reference;
    for (guint i = 0; i < reference->examples->len; i++)
        trace_questions_add(answer->questions, answer->formula,
                            g_array_index(reference->examples, Example, i).lasso);
    answer->first_own = answer->first_of_reference = answer->questions->len;
    ask_own_tests(answer, answer->formula);
    if (!answer->equivalent) {
        answer->first_of_reference = answer->questions->len;
        ask_own_tests(answer, reference->task->formula);
    }
    return decide(answer, error) && count_traces(answer, error);
}

/* No score depends on it, so a limit only leaves the misconception unnamed. */
static bool name_misconception(Answer *answer, GError **error)
{
    Mistakes *mistakes = reference_mistakes(answer->job, answer->reference, error);
    if (mistakes) {
        StageClock clock = stage_clock_start(answer->job, STAGE_TRANSLATE, "ltl_compare");
        LtlBudget budget = ltl_budget_of(&clock);
        const char *misconception;
        if (mistakes_explain(mistakes, answer->formula, &budget, &misconception, error))
            json_set_text(answer->info, "misconception", misconception);
        stage_clock_stop(&clock, error);
    }
    if (g_error_matches(*error, FAULT, FAULT_LIMIT))
        g_clear_error(error);
    return !*error;
}

static bool examine_formula(Answer *answer, GError **error)
{
    g_auto(Renaming) renaming = {0};
    g_autoptr(cJSON) notes = cJSON_CreateArray();
    if (!renaming_find(&renaming, answer->own.task->formula, answer->reference->task->pool, notes,
                       error))
        return false;
    if (renaming.doubt) {
        json_set_text(answer->info, "problem", "ambiguous");
        json_set_text(answer->info, "detail", renaming.doubt);
        return true;
    }
    if (json_first(notes))
        json_set(answer->info, "notes", g_steal_pointer(&notes));
    answer->formula = renaming.formula;
    memo_charge(answer->job, (size_t)answer->formula->size * BYTES_PER_NODE);
    answer->lassos = g_ptr_array_new_with_free_func((GDestroyNotify)ltl_lasso_free);
    for (guint i = 0; i < answer->own.task->lassos->len; i++)
        g_ptr_array_add(answer->lassos,
                        renaming_apply(&renaming, answer->own.task->lassos->pdata[i]));

    const Mistakes *mistakes = NULL;
    if (tests_earn_points(answer) &&
        !(mistakes = reference_mistakes(answer->job, answer->reference, error)))
        return false;
    return compare(answer, error) && (answer->equivalent || name_misconception(answer, error)) &&
           run_traces(answer, error) && judge_own_tests(answer, mistakes, error);
}

static void quote(cJSON *info, const char *key, const char *formula)
{
    if (formula) {
        g_autofree char *excerpt = text_excerpt(formula, LONGEST_FORMULA);
        json_set_text(info, key, excerpt);
    }
}

static void place_flaw(const Job *job, const GError *error, Plan *plan)
{
    const char *text = g_bytes_get_data(files_get(job->files, job->entry), NULL);
    const char *key = error->code == FAULT_SYNTAX ? strstr(text, "\"formula\"") : NULL;
    verdict_place(&plan->failure, job->entry, key ? text_line_at(text, key - text) : 0, 0);
}

bool answer_examine(Job *job, Plan *plan, GError **error)
{
    g_auto(Answer) answer = {
        .job = job,
        .reference = reference_for(job, json_text(job->spec, "rubric"), error),
        .info = plan->info,
        .questions = trace_questions_new(),
    };
    if (!answer.reference) {
        /* A flaw in the rubric must not cost the student the mark. */
        if (g_error_matches(*error, FAULT, FAULT_INPUT) ||
            g_error_matches(*error, FAULT, FAULT_SYNTAX))
            (*error)->code = FAULT_INTERNAL;
        return false;
    }
    if (!own_task_read(&answer.own, job->entry, job->task, error)) {
        place_flaw(job, *error, plan);
        return false;
    }
    quote(answer.info, "formula", answer.own.task->text);
    quote(answer.info, "reading", answer.own.task->reading);
    return (answer.reference->task ? examine_formula : examine_open)(&answer, error);
}
