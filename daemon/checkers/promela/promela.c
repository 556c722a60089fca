#include "checkers/promela/promela.h"

#include "checkers/promela/decide.h"
#include "checkers/promela/listing.h"
#include "checkers/promela/simulation/simulation.h"
#include "checkers/promela/together/group.h"
#include "checkers/spin/prelude.h"
#include "checkers/task_file.h"

#include <string.h>

static bool accepts(const Job *job)
{
    return task_model_is(job, LANGUAGE_PROMELA);
}

/* A bare model is read to find its tests, and is then left in *model. */
static bool list_tests(Job *job, Plan *plan, PmlModel **model, GError **error)
{
    g_autofree char *path = task_model_path(job, error);
    if (!path)
        return false;
    json_set_text(plan->info, "model", path);
    if (job->task)
        return listing_of_task(job, path, plan, error);
    return listing_of_model(job, plan, model, error);
}

/* `loaded` is the bare model, or NULL. */
static bool run_check(Job *job, PmlModel *loaded, const cJSON *check, Verdict *verdict,
                      GError **error)
{
    g_autoptr(PmlModel) own = loaded ? NULL : reading_load(job, check, verdict, error);
    return (loaded || own) && decide(job, loaded ? loaded : own, check, NULL, verdict, error);
}

bool promela_list_tests(Job *job, Plan *plan, GError **error)
{
    g_autoptr(PmlModel) model = NULL;
    return list_tests(job, plan, &model, error);
}

static bool open_task(Job *job, Plan *plan, GError **error)
{
    g_autoptr(PmlModel) model = NULL;
    if (!list_tests(job, plan, &model, error))
        return false;
    g_autoptr(Group) group = group_new(job, plan, model);
    survey_run_briefly(group_survey(group));
    group_settle(group);
    return !job_is_cancelled(job) || fault(error, FAULT_CANCELLED, "cancelled");
}

static bool lint_task(Job *job, Plan *plan, GError **error)
{
    g_autoptr(PmlModel) lone = NULL;
    if (!list_tests(job, plan, &lone, error))
        return false;
    if (lone)
        verdict_diagnose(&plan->failure, lone->warnings);
    for (guint i = 0; i < plan->tests->len; i++) {
        Test *test = plan->tests->pdata[i];
        g_autoptr(GError) failure = NULL;
        g_autoptr(PmlModel) own =
            lone ? NULL : reading_load(job, test->check, &test->verdict, &failure);
        if (own)
            verdict_diagnose(&test->verdict, own->warnings);
        if (!failure)
            decide_nothing(job, lone ? lone : own, test->check, &test->verdict, &failure);
        if (failure)
            verdict_error(&test->verdict, failure);
    }
    return true;
}

static bool simulate_task(Job *job, Verdict *verdict, cJSON *reply, GError **error)
{
    g_autoptr(Plan) plan = plan_new();
    g_autoptr(PmlModel) model = NULL;
    if (!list_tests(job, plan, &model, error)) {
        *verdict = plan->failure;
        plan->failure = (Verdict){0};
        return false;
    }
    const cJSON *check = ((Test *)plan->tests->pdata[0])->check;
    const cJSON *defines = json_get(check, "defines");
    for (guint i = 1; i < plan->tests->len; i++) {
        const cJSON *others = json_get(((Test *)plan->tests->pdata[i])->check, "defines");
        if (others != defines && !cJSON_Compare(others, defines, true))
            return fault(error, FAULT_INPUT,
                         "a simulation needs one value for each macro; name the model, and give "
                         "each with -D");
    }
    model = model ? model : reading_load(job, check, verdict, error);
    return model &&
           simulate(job, model, json_get(job->request->head, "simulation"), verdict, reply, error);
}

static bool check_test(Job *job, Verdict *verdict, GError **error)
{
    return run_check(job, NULL, job->check, verdict, error);
}

/* A lone test that was decided on opening has no stored files, and is quick to decide again. */
static bool export_test(Job *job, const char *name, GError **error)
{
    if (g_tree_nnodes(job->artifacts) > 0)
        return true;
    g_autoptr(Plan) plan = plan_new();
    g_autoptr(PmlModel) model = NULL;
    if (!list_tests(job, plan, &model, error))
        return false;
    for (guint i = 0; i < plan->tests->len; i++) {
        const Test *test = plan->tests->pdata[i];
        g_auto(Verdict) verdict = {0};
        g_autoptr(GError) same_as_before = NULL;
        if (strcmp(test->name, name) == 0)
            run_check(job, model, test->check, &verdict, &same_as_before);
    }
    return true;
}

const Checker PROMELA_CHECKER = {
    .name = "promela",
    .accepts = accepts,
    .confined = JOB_OPEN | JOB_CHECK | JOB_EXPORT | JOB_LINT | JOB_SIMULATE,
    .prepare = prelude_prepare,
    .open = open_task,
    .check = check_test,
    .check_group = group_check,
    .lint = lint_task,
    .simulate = simulate_task,
    .export = export_test,
};
