#include "checkers/trace/trace_checker.h"

#include "checkers/ltl_budget.h"
#include "checkers/trace/decide.h"
#include "checkers/trace/evidence.h"
#include "checkers/trace/export.h"
#include "ltl/meter.h"

#define DIRECT_REMARK " (by the evaluator alone, without SPIN)"

static bool accepts(const Job *job)
{
    return job->task && !json_get(job->task, "model");
}

static void describe(const Job *job, const TraceTask *task, cJSON *info)
{
    json_set_text(info, "formula", task->text);
    if (task->reading)
        json_set_text(info, "reading", task->reading);
    json_set_copy(info, "predicates", json_get(job->task, "predicates"));
    if (json_flag(job->options, "direct"))
        json_set_flag(info, "direct", true);
}

/* An answer is always the evaluator's own, so explaining it gives the verdict. */
static bool give_verdicts(Job *job, const TraceTask *task, const GArray *questions,
                          const GPtrArray *tests, const char *remark, GError **error)
{
    StageClock clock = stage_clock_start(job, STAGE_REPLAY, "ltl_explain");
    LtlBudget budget = ltl_budget_of(&clock);
    Meter meter = meter_start(&budget);
    g_autoptr(TraceTable) table = trace_table_new(task, tests->len);
    for (guint i = 0; i < tests->len && meter_check(&meter, error); i++) {
        const TraceQuestion *question = &g_array_index(questions, TraceQuestion, i);
        Test *test = tests->pdata[i];
        if (question->error)
            verdict_error(&test->verdict, question->error);
        else if (!trace_table_explain(table, question->lasso, remark, &budget, &test->verdict,
                                      error))
            break;
        meter_work(&meter, task->formula->size * question->lasso->length);
    }
    return stage_clock_stop(&clock, error);
}

static bool decide_task(Job *job, Plan *plan, const char *remark, GError **error)
{
    g_autoptr(TraceTask) task = trace_task_read(job->entry, job->task, plan, error);
    if (!task)
        return false;
    describe(job, task, plan->info);
    g_autoptr(GArray) questions = trace_questions_new();
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (guint i = 0; i < plan->tests->len; i++) {
        Test *test = plan->tests->pdata[i];
        if (job_wants(job, test->name)) {
            g_ptr_array_add(wanted, test);
            trace_questions_add(questions, task->formula, task->lassos->pdata[i]);
        }
    }
    return trace_decide(job, questions, error) &&
           give_verdicts(job, task, questions, wanted, remark, error);
}

static bool open_task(Job *job, Plan *plan, GError **error)
{
    return decide_task(job, plan, json_flag(job->options, "direct") ? DIRECT_REMARK : "", error);
}

static bool lint_task(Job *job, Plan *plan, GError **error)
{
    return decide_task(job, plan, "", error);
}

const Checker TRACE_CHECKER = {
    .name = "trace",
    .accepts = accepts,
    .open = open_task,
    .lint = lint_task,
    .export = trace_export,
};
