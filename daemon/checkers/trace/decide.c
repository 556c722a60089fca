/* The evaluator answers first. Then each group of questions about one formula adds its searches to
 * one batch, pan does them all, and its answers must be the same. */
#include "checkers/trace/decide.h"

#include "checkers/ltl_budget.h"
#include "checkers/trace/automaton.h"
#include "checkers/trace/flat.h"
#include "checkers/trace/search.h"
#include "ltl/evaluate.h"
#include "ltl/meter.h"

/* The whole formula's automaton may cost about as much as its flat form would (flat.h). */
#define MOST_STATES_PER_OPERATOR 8
#define LEAST_PATIENCE 0.02
#define PATIENCE_PER_OPERATOR_AND_MOMENT 2e-7
#define MOST_PATIENCE 2.0

typedef struct {
    TraceQuestion *questions;
    size_t count;
    /* Part p of question q is search first_search + p * count + q. The last part gives the answer;
     * any before it are the definitions of a flat form. There are none after a limit. */
    size_t first_search, parts;
} Group;

static void question_clear(void *data)
{
    TraceQuestion *question = data;
    g_clear_error(&question->error);
}

GArray *trace_questions_new(void)
{
    GArray *questions = g_array_new(false, false, sizeof(TraceQuestion));
    g_array_set_clear_func(questions, question_clear);
    return questions;
}

void trace_questions_add(GArray *questions, const Ltl *formula, const LtlLasso *lasso)
{
    TraceQuestion question = {.formula = formula, .lasso = lasso};
    g_array_append_val(questions, question);
}

static void fail_question(TraceQuestion *question, const GError *error)
{
    if (!question->error)
        question->error = g_error_copy(error);
}

/* Stops the clock. A limit is the error of these questions, and not of the whole job. */
static bool stop_clock(StageClock *clock, TraceQuestion *questions, size_t count, GError **error)
{
    if (stage_clock_stop(clock, error))
        return true;
    if (!g_error_matches(*error, FAULT, FAULT_LIMIT))
        return false;
    for (size_t i = 0; i < count; i++)
        fail_question(&questions[i], *error);
    g_clear_error(error);
    return true;
}

/* After a limit, the questions behind the one that hit it get a stage of their own. */
static bool evaluate_all(Job *job, TraceQuestion *questions, size_t count, GError **error)
{
    for (size_t next = 0; next < count;) {
        StageClock clock = stage_clock_start(job, STAGE_VERIFY, "ltl_evaluate");
        LtlBudget budget = ltl_budget_of(&clock);
        Meter meter = meter_start(&budget);
        TraceQuestion *question;
        do {
            question = &questions[next++];
            meter_work(&meter, question->formula->size * question->lasso->length);
        } while (meter_check(&meter, error) &&
                 ltl_check(question->formula, question->lasso, &budget, &question->holds, error) &&
                 next < count);
        if (!stop_clock(&clock, question, 1, error))
            return false;
    }
    return true;
}

static bool add_searches(TraceBatch *batch, const TraceTranslation *translation, StageClock *clock,
                         GError **error)
{
    LtlBudget budget = ltl_budget_of(clock);
    g_autoptr(LtlBuchi) automaton = trace_automaton_of(translation, clock, error);
    if (automaton && translation->patience > 0 &&
        automaton->state_count > MOST_STATES_PER_OPERATOR * translation->formula->size)
        return fault(error, FAULT_LIMIT, "the automaton is too large");
    return automaton && trace_batch_add(batch, automaton, translation->lassos, translation->count,
                                        &budget, error);
}

static bool has_time(StageClock *clock, GError **error)
{
    return !stage_clock_spent(clock) || fault(error, FAULT_LIMIT, "out of time");
}

/* Returns the number of parts, or 0 with an error. */
static size_t add_flat_searches(TraceBatch *batch, const TraceTranslation *whole, StageClock *clock,
                                GError **error)
{
    LtlBudget budget = ltl_budget_of(clock);
    g_autoptr(TraceFlat) flat = trace_flat_new(whole->formula);
    g_autoptr(GPtrArray) lassos = g_ptr_array_new_with_free_func((GDestroyNotify)ltl_lasso_free);
    for (size_t i = 0; i < whole->count; i++) {
        LtlLasso *lasso = has_time(clock, error)
                              ? trace_flat_lasso(flat, whole->lassos[i], &budget, error)
                              : NULL;
        if (!lasso)
            return 0;
        g_ptr_array_add(lassos, lasso);
    }
    for (guint i = 0; i < flat->parts->len; i++) {
        TraceTranslation part = {flat->parts->pdata[i], (const LtlLasso *const *)lassos->pdata,
                                 lassos->len, 0};
        if (!has_time(clock, error) || !add_searches(batch, &part, clock, error))
            return 0;
    }
    return flat->parts->len;
}

static bool add_group(Job *job, TraceBatch *batch, Group *group, GError **error)
{
    const Ltl *formula = group->questions[0].formula;
    g_autofree const LtlLasso **lassos = g_new(const LtlLasso *, group->count);
    double patience = LEAST_PATIENCE;
    for (size_t i = 0; i < group->count; i++) {
        lassos[i] = group->questions[i].lasso;
        patience += PATIENCE_PER_OPERATOR_AND_MOMENT * formula->size * lassos[i]->length;
    }
    /* Where even trying the whole automaton would use up a quick job, its flat form surely would.
     */
    bool only_a_glance = job->quick && patience > STAGE_QUICK_SECONDS / 2;
    TraceTranslation whole = {formula, lassos, group->count,
                              only_a_glance ? LEAST_PATIENCE : MIN(patience, MOST_PATIENCE)};
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_translate");
    group->first_search = batch->searches->len;
    group->parts = add_searches(batch, &whole, &clock, NULL) ? 1
                   : only_a_glance                           ? job_postpone(job, NULL, error)
                                   : add_flat_searches(batch, &whole, &clock, error);
    if (!group->parts)
        g_array_set_size(batch->searches, group->first_search);
    return stop_clock(&clock, group->questions, group->count, error);
}

static void compare_with_pan(const Group *group, const TraceBatch *batch)
{
    const TraceSearch *search = &g_array_index(batch->searches, TraceSearch, group->first_search);
    for (size_t part = 1; part <= group->parts; part++)
        for (size_t i = 0; i < group->count; i++, search++) {
            TraceQuestion *question = &group->questions[i];
            bool holds = part < group->parts || question->holds;
            if (search->error)
                fail_question(question, search->error);
            else if (search->accepted == holds && !question->error)
                fault(&question->error, FAULT_INTERNAL,
                      "SPIN and the evaluator disagree, so there is no verdict; the evaluator "
                      "finds that the formula %s",
                      question->holds ? "holds" : "is violated");
        }
}

static bool confirm_all(Job *job, TraceQuestion *questions, size_t count, GError **error)
{
    g_autoptr(TraceBatch) batch = trace_batch_new();
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(Group));
    for (size_t next = 0; next < count;) {
        Group group = {.questions = &questions[next]};
        for (; next < count && questions[next].formula == group.questions->formula; next++)
            group.count++;
        if (!add_group(job, batch, &group, error))
            return false;
        if (group.parts)
            g_array_append_val(groups, group);
    }
    if (groups->len && !trace_search_all(job, batch, error))
        return false;
    for (guint i = 0; i < groups->len; i++)
        compare_with_pan(&g_array_index(groups, Group, i), batch);
    return true;
}

bool trace_decide(Job *job, GArray *questions, GError **error)
{
    TraceQuestion *all = (TraceQuestion *)questions->data;
    return evaluate_all(job, all, questions->len, error) &&
           (json_flag(job->options, "direct") || confirm_all(job, all, questions->len, error));
}
