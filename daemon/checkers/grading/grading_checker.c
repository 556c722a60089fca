#include "checkers/grading/grading_checker.h"

#include "checkers/grading/answer.h"
#include "checkers/grading/gathering.h"
#include "checkers/grading/own_task.h"
#include "checkers/grading/reference.h"
#include "checkers/grading/rubric.h"
#include "checkers/ltl_budget.h"
#include "checkers/trace/trace_checker.h"
#include "grading/meanings.h"
#include "grading/renaming.h"
#include "grading/similar.h"
#include "ltl/print.h"
#include "spind/json_file.h"

/* Makes job->task the trace task of the public tests with the student's formula. */
static bool take_public_tests(Job *job, GError **error)
{
    const char *path = json_text(job->spec, "rubric");
    GBytes *content = job_file(job, path ? path : "", error);
    g_autoptr(cJSON) json = content ? json_file_parse(content, path, error) : NULL;
    if (!json)
        return false;
    json_set_text(json, "formula", "true");
    g_autoptr(Plan) public_tests = plan_new();
    g_autoptr(TraceTask) public = reference_read_task(path, json, public_tests, error);
    g_auto(OwnTask) own = {0};
    g_auto(Renaming) renaming = {0};
    g_autoptr(cJSON) notes = cJSON_CreateArray();
    if (!public || !own_task_read(&own, job->entry, job->task, error) ||
        !renaming_find(&renaming, own.task->formula, public->pool, notes, error))
        return false;
    if (renaming.doubt)
        return fault_in(error, FAULT_INPUT, job->entry, "predicates: %s", renaming.doubt);
    g_autofree char *formula = ltl_print(renaming.formula);
    json_set_text(json, "formula", formula);
    cJSON_Delete(job->task);
    job->task = g_steal_pointer(&json);
    return true;
}

static bool run_public_tests(Job *job, Plan *plan, GError **error)
{
    return take_public_tests(job, error) &&
           (!json_first(json_get(job->task, "tests")) || TRACE_CHECKER.open(job, plan, error));
}

static bool export_public_test(Job *job, const char *test, GError **error)
{
    return take_public_tests(job, error) && TRACE_CHECKER.export(job, test, error);
}

static bool group_answers(Job *job, Plan *plan, GError **error)
{
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_compare");
    LtlBudget budget = ltl_budget_of(&clock);
    json_set(plan->info, "classes", meanings_classify(job->task, &budget));
    return !job->quick || !stage_clock_spent(&clock) || job_postpone(job, NULL, error);
}

static bool pair_models(Job *job, Plan *plan, G_GNUC_UNUSED GError **error)
{
    json_set(plan->info, "pairs", similar_pairs(json_get(job->task, "prints")));
    return true;
}

/* The task only holds files. */
static bool keep_files(G_GNUC_UNUSED Job *job, G_GNUC_UNUSED Plan *plan,
                       G_GNUC_UNUSED GError **error)
{
    return true;
}

static const struct {
    const char *name;
    bool (*open)(Job *job, Plan *plan, GError **error);
} STEPS[] = {
    {"rubric", rubric_validate},  {"review", rubric_review},       {"answer", answer_examine},
    {"public", run_public_tests}, {"group", group_answers},        {"keep", keep_files},
    {"pair", pair_models},        {"read", gathering_read_rubric}, {"match", gathering_match},
};

static bool accepts(const Job *job)
{
    return json_text(job->spec, "grading") != NULL;
}

static bool open_task(Job *job, Plan *plan, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++)
        if (json_is(job->spec, "grading", STEPS[i].name))
            return STEPS[i].open(job, plan, error);
    return fault(error, FAULT_INPUT, "unknown step of grading");
}

const Checker GRADING_CHECKER = {
    .name = "grading",
    .accepts = accepts,
    .open = open_task,
    .export = export_public_test,
};
