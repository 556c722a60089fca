#include "checkers/grading/promela/property.h"

#include "checkers/grading/promela/atoms.h"
#include "checkers/grading/promela/blocks.h"
#include "checkers/grading/reference.h"
#include "checkers/ltl_budget.h"
#include "checkers/task_file.h"
#include "grading/mistakes.h"
#include "ltl/compare.h"

#define MOST_MUTANTS_TRIED 40
#define MOST_MUTANTS_KEPT 8

typedef struct {
    Job *job;
    Probe probe;
    bool choosing; /* among mutants, of which a large one can be left out */
} Trial;

static cJSON *all_paths(const Job *job)
{
    cJSON *paths = cJSON_CreateArray();
    files_each (file, job->files)
        json_append_text(paths, file_path(file));
    return paths;
}

static ProbeResult try_on(void *data, TrialModel model)
{
    const Trial *trial = data;
    g_autoptr(cJSON) everything = all_paths(trial->job);
    Probe probe = trial->probe;
    if (model.mutant >= 0) {
        probe.variant = (Variant){VARIANT_MUTANT, model.mutant};
        probe.brief = trial->choosing;
    }
    return probe_run(&(Specimen){.job = trial->job, .path = model.path, .own = everything}, probe);
}

bool property_try(Job *job, cJSON *resolved, GError **error)
{
    g_autofree char *path = task_model_path(job, error);
    if (!path)
        return false;
    Specimen reference = {.job = job, .path = path};
    const char *name = json_text(job->task, "property");
    g_autofree char *formula = blocks_formula(&reference, name, json_get(job->task, "bind"));
    if (!formula)
        return task_refuse(
            job->entry, "property", error,
            "%s must have one ltl block called \"%s\" and no error; see `spinctl lint`", path,
            name);
    Probe probe = {.formula = formula};
    ProbeResult result = probe_run(&reference, probe);
    if ((probe.fair = result == PROBE_VIOLATED))
        result = probe_run(&reference, probe);
    if (result == PROBE_VIOLATED)
        return task_refuse(job->entry, "property", error,
                           "the reference fails %s, even under weak fairness", name);

    cJSON *yardstick = json_set_object(resolved, "yardstick");
    json_set_text(yardstick, "formula", formula);
    json_set_text(yardstick, "model", path);
    json_set_flag(yardstick, "fair", probe.fair);
    Candidate teachers = {job, try_on, &(Trial){job, probe, true}};
    if (!behaviour_list_teachers(teachers, yardstick, error))
        return false;
    if (!json_first(json_get(yardstick, "broken")) && result == PROBE_HOLDS)
        behaviour_list_mutants(teachers, yardstick, 0, MOST_MUTANTS_TRIED, MOST_MUTANTS_KEPT);
    return true;
}

static void write_witness(const Formula *both, const LtlComparison *comparison, cJSON *info)
{
    const LtlLasso *extra = comparison->only_answer, *lost = comparison->only_reference;
    const LtlLasso *witness = extra && (!lost || extra->length <= lost->length) ? extra : lost;
    reference_write_trace(json_set_object(info, "witness"), both->pool, witness);
    json_set_text(info, "accepted_by", witness == extra ? "answer" : "reference");
}

/* `both` is (X answer) U (X reference), so that they share their atoms. */
static bool compare(Job *job, const Formula *both, cJSON *info, GError **error)
{
    const Ltl *answer = both->ltl->left->left, *reference = both->ltl->right->left;
    const Ltl *possible = atoms_possible(both);
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_compare");
    LtlBudget budget = ltl_budget_of(&clock);
    g_auto(LtlComparison) comparison = {0};
    ltl_compare(answer, reference, possible, &budget, &comparison, error);
    bool differs = !*error && comparison.relation != LTL_EQUIVALENT;
    bool comparable = !differs || atoms_read_no_more(both, answer, reference);
    if (comparable)
        json_set_text(info, "relation", ltl_relation_name(comparison.relation));
    if (differs && comparable) {
        write_witness(both, &comparison, info);
        g_autoptr(Mistakes) mistakes = mistakes_new(reference, possible, &budget, NULL);
        const char *misconception;
        if (mistakes && mistakes_explain(mistakes, answer, &budget, &misconception, NULL))
            json_set_text(info, "misconception", misconception);
    }
    return stage_clock_stop(&clock, error);
}

bool property_examine(Job *job, Plan *plan, GError **error)
{
    g_autoptr(cJSON) check = cJSON_CreateObject();
    g_autofree char *path = task_model_path(job, error);
    json_set_text(check, "model", path);
    g_autoptr(PmlModel) model = path ? reading_load(job, check, &plan->failure, error) : NULL;
    if (!model)
        return false;
    const char *name = json_text(job->task, "property");
    const PmlBlock *block = blocks_find(model, name);
    g_auto(Formula) own = {0};
    if (!block)
        return fault_in(error, FAULT_INPUT, path, "it must have one ltl block called \"%s\"", name);
    if (!formula_read(job, model, block, &own, &plan->failure, error))
        return false;
    json_set_text(plan->info, "formula", g_strstrip(own.text));
    if (own.reading)
        json_set_text(plan->info, "reading", own.reading);
    if (!json_get(job->task, "yardstick")) /* at hand-in */
        return true;

    g_autofree char *text = g_strdup_printf("(X (%s)) U (X (%s))", own.text,
                                            json_text(json_get(job->task, "yardstick"), "formula"));
    g_autoptr(PmlModel) again = NULL;
    g_auto(Formula) both = {0};
    again = probe_read(&(Specimen){.job = job, .path = path}, text, &both);
    if (again && !compare(job, &both, plan->info, error))
        return false;
    Probe probe = {own.text, .fair = json_flag(json_get(job->task, "yardstick"), "fair")};
    if (!json_is(plan->info, "relation", "equivalent"))
        behaviour_judge((Candidate){job, try_on, &(Trial){job, probe, false}}, plan);
    return true;
}
