#include "checkers/grading/model_checker.h"

#include "checkers/grading/print.h"
#include "checkers/grading/promela/binding.h"
#include "checkers/grading/promela/blocks.h"
#include "checkers/grading/promela/doubts.h"
#include "checkers/grading/promela/fingerprint.h"
#include "checkers/grading/promela/profile.h"
#include "checkers/grading/promela/property.h"
#include "checkers/grading/tla/exercise.h"
#include "checkers/promela/promela.h"
#include "checkers/promela/together/group.h"
#include "checkers/task_file.h"
#include "checkers/tla/tla_checker.h"
#include "grading/terms.h"
#include "spind/formats.h"

static bool is_reference(const Job *job)
{
    return json_is(job->spec, "grading", "reference");
}

static const Checker *language_of(const Job *job)
{
    const char *model = json_text(job->check ? job->check : job->task, "model");
    return format_is(model ? model : job->entry, LANGUAGE_TLA) ? &TLA_CHECKER : &PROMELA_CHECKER;
}

static bool accepts(const Job *job)
{
    return is_reference(job) || json_is(job->spec, "grading", "model");
}

/* The test as a task file would list it, whatever the rubric left unsaid. */
static void spell_out(const Test *test, cJSON *into)
{
    static const char *const OF_SOURCE[] = {"note", "hidden", "required", "points"};
    static const char *const OF_CHECK[] = {"check", "ltl", "formula", "fair", "config"};
    json_set_text(into, "name", test->name);
    json_set_flag(into, "expected", test->expected);
    for (size_t i = 0; i < G_N_ELEMENTS(OF_SOURCE); i++)
        if (json_get(test->source, OF_SOURCE[i]))
            json_set_copy(into, OF_SOURCE[i], json_get(test->source, OF_SOURCE[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(OF_CHECK); i++)
        if (json_get(test->check, OF_CHECK[i]))
            json_set_copy(into, OF_CHECK[i], json_get(test->check, OF_CHECK[i]));
    const cJSON *written = json_get(test->source, "defines");
    cJSON *defines =
        json_first(json_get(test->check, "defines")) ? json_set_object(into, "defines") : NULL;
    json_each (define, json_get(test->check, "defines")) {
        const cJSON *value = json_get(written, define->string);
        json_set_copy(defines, define->string, value && !cJSON_IsArray(value) ? value : define);
    }
}

static bool describe_exercise(const Job *job, Plan *plan, GError **error)
{
    g_autoptr(cJSON) resolved = job->task ? cJSON_Duplicate(job->task, true) : cJSON_CreateObject();
    if (!job->task)
        json_set_text(resolved, "model", job->entry);
    cJSON_Delete(plan->info);
    plan->info = cJSON_CreateObject();
    if (!terms_describe(job->entry, resolved, plan->info, error))
        return false;
    cJSON *tests = json_set_array(resolved, "tests");
    for (guint i = 0; i < plan->tests->len; i++)
        spell_out(plan->tests->pdata[i], json_append_object(tests));
    json_set(plan->info, "resolved", g_steal_pointer(&resolved));
    return true;
}

/* A student's block must not stand in for the teacher's, so a test gets the block's formula. */
static void resolve_blocks(Job *job, const Plan *plan)
{
    for (guint i = 0; i < plan->tests->len; i++) {
        cJSON *check = ((const Test *)plan->tests->pdata[i])->check;
        Specimen specimen = {job, json_text(check, "model"), json_get(check, "defines"), NULL,
                             NULL};
        const char *name = json_text(check, "ltl");
        g_autofree char *formula =
            name && !json_is(job->task, "property", name)
                ? blocks_formula(&specimen, name, json_get(job->task, "bind"))
                : NULL;
        if (formula) {
            cJSON_DeleteItemFromObjectCaseSensitive(check, "ltl");
            json_set_text(check, "formula", formula);
        }
    }
}

/* The block that the student is to write is no cause for suspicion. */
static void trust_own_block(const Job *job, const Plan *plan)
{
    for (guint i = 0; i < plan->tests->len; i++) {
        cJSON *check = ((const Test *)plan->tests->pdata[i])->check;
        if (json_text(check, "ltl") && json_is(job->task, "property", json_text(check, "ltl")))
            json_set_flag(check, "graded", false);
    }
}

typedef void Probing(Job *job, Plan *plan, Survey *survey);

/* Tests and probes share a verifier, so the probing is first done only to learn its questions. */
static void settle_promela(Job *job, Plan *plan, Probing *probing)
{
    if (job->postponed || job->hungry)
        return;
    g_autoptr(Group) group = group_new(job, plan, NULL);
    if (probing)
        probing(job, plan, group_survey(group));
    survey_run_briefly(group_survey(group));
    if (probing)
        probing(job, plan, group_survey(group));
    if (!job->postponed && !job->hungry)
        group_settle(group);
}

static bool open_reference(Job *job, Plan *plan, bool is_promela, GError **error)
{
    if (is_promela)
        resolve_blocks(job, plan);
    if (!describe_exercise(job, plan, error))
        return false;
    cJSON *resolved = json_get(plan->info, "resolved");
    if (!is_promela)
        return tla_exercise_try(job, plan, resolved, error);
    json_set(resolved, "template_lines", print_template_lines(job));
    if (json_get(job->task, "property") && !property_try(job, resolved, error))
        return false;
    settle_promela(job, plan, profile_tests);
    return true;
}

/* At hand-in the task file is the public part, which has nothing to measure against. */
static bool open_answer(Job *job, Plan *plan, GError **error)
{
    binding_apply(job, plan);
    bool measured = json_get(job->task, "template_lines");
    if (measured)
        json_set(plan->info, "fingerprint", fingerprint_answer(job));
    settle_promela(job, plan, measured ? doubts_about : NULL);
    return !json_get(job->task, "property") || property_examine(job, plan, error);
}

static bool open_task(Job *job, Plan *plan, GError **error)
{
    bool is_promela = language_of(job) == &PROMELA_CHECKER;
    bool listed = (json_get(job->task, "property") && !json_first(json_get(job->task, "tests"))) ||
                  (is_promela ? promela_list_tests : TLA_CHECKER.open)(job, plan, error);
    if (!listed)
        return false;
    trust_own_block(job, plan);
    bool opened = is_reference(job)
                      ? open_reference(job, plan, is_promela, error)
                      : (is_promela ? open_answer : tla_exercise_examine)(job, plan, error);
    /* What a cancelled probe left unknown must not be kept. */
    return opened && (!job_is_cancelled(job) || fault(error, FAULT_CANCELLED, "cancelled"));
}

static bool check_test(Job *job, Verdict *verdict, GError **error)
{
    return (language_of(job) == &TLA_CHECKER ? tla_exercise_check
                                             : PROMELA_CHECKER.check)(job, verdict, error);
}

static bool prepare(Job *job, GError **error)
{
    const Checker *checker = language_of(job);
    bool tries_property = !job->quick && json_get(job->task, "property");
    return (checker == &TLA_CHECKER && !job->check && !tries_property) ||
           checker->prepare(job, error);
}

static bool export_test(Job *job, const char *test, GError **error)
{
    const Checker *checker = language_of(job);
    return !checker->export || checker->export(job, test, error);
}

const Checker MODEL_CHECKER = {
    .name = "graded model",
    .accepts = accepts,
    .confined = JOB_OPEN | JOB_CHECK | JOB_EXPORT,
    .prepare = prepare,
    .open = open_task,
    .check = check_test,
    .check_group = group_check,
    .export = export_test,
};
