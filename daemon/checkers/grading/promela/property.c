#include "checkers/grading/promela/property.h"

#include "checkers/grading/promela/atoms.h"
#include "checkers/grading/promela/blocks.h"
#include "checkers/grading/reference.h"
#include "checkers/ltl_budget.h"
#include "checkers/task_file.h"
#include "grading/mistakes.h"
#include "ltl/compare.h"
#include "spind/course/rubric.h"
#include "spind/grading.h"

#define MOST_MUTANTS_TRIED 40
#define MOST_MUTANTS_KEPT 8

static bool list_teachers_broken(Job *job, Probe probe, cJSON *broken, GError **error)
{
    g_autoptr(cJSON) only = cJSON_CreateObject();
    json_set_copy(only, "broken", json_get(job->task, "broken"));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    rubric_scan_extras(only, names);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = task_named_file(job, "broken", names->pdata[i], error);
        if (!path)
            return false;
        if (probe_run(&(Specimen){.job = job, .path = path}, probe) != PROBE_VIOLATED)
            return task_refuse(job->entry, "broken", error,
                               "the reference's property is not found to fail on %s", path);
        json_set_text(json_append_object(broken), "model", path);
    }
    return true;
}

static void list_mutants(const Specimen *specimen, Probe probe, cJSON *broken)
{
    probe.brief = true;
    for (int i = 0; i < MOST_MUTANTS_TRIED && cJSON_GetArraySize(broken) < MOST_MUTANTS_KEPT; i++) {
        probe.variant = (Variant){VARIANT_MUTANT, i};
        ProbeResult result = probe_run(specimen, probe);
        if (result == PROBE_UNCHANGED)
            return;
        if (result != PROBE_VIOLATED)
            continue;
        cJSON *mutant = json_append_object(broken);
        json_set_text(mutant, "model", specimen->path);
        json_set_number(mutant, "mutant", i);
    }
}

static cJSON *all_paths(const Job *job)
{
    cJSON *paths = cJSON_CreateArray();
    files_each (file, job->files)
        json_append_text(paths, file_path(file));
    return paths;
}

bool property_try(Job *job, cJSON *resolved, GError **error)
{
    g_autofree char *path = task_model_path(job, error);
    if (!path)
        return false;
    g_autoptr(cJSON) everything = all_paths(job);
    Specimen reference = {job, path, NULL, everything, NULL};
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
    cJSON *broken = json_set_array(yardstick, "broken");
    if (!list_teachers_broken(job, probe, broken, error))
        return false;
    if (!json_first(broken) && result == PROBE_HOLDS)
        list_mutants(&reference, probe, broken);
    return true;
}

static ProbeResult try_on(Job *job, const cJSON *model, Probe probe, const cJSON *everything)
{
    g_autofree char *path = g_strconcat(REFERENCE_FOLDER, json_text(model, "model"), NULL);
    if (json_get(model, "mutant"))
        probe.variant = (Variant){VARIANT_MUTANT, json_int(model, "mutant", 0)};
    return probe_run(&(Specimen){job, path, NULL, everything, NULL}, probe);
}

static void judge_behaviour(Job *job, const char *formula, cJSON *behaviour)
{
    const cJSON *yardstick = json_get(job->task, "yardstick");
    g_autoptr(cJSON) everything = all_paths(job);
    Probe probe = {formula, .fair = json_flag(yardstick, "fair")};
    ProbeResult result = try_on(job, yardstick, probe, everything);
    bool known = result > PROBE_UNFINISHED;
    int caught = 0, broken = 0;
    json_each (model, result == PROBE_HOLDS ? json_get(yardstick, "broken") : NULL) {
        ProbeResult on_broken = try_on(job, model, probe, everything);
        known &= on_broken > PROBE_UNFINISHED;
        caught += on_broken == PROBE_VIOLATED;
        broken++;
    }
    if (!known || (result == PROBE_HOLDS && !broken)) {
        json_set_text(behaviour, "doubt",
                      known ? "there is no broken model to try it on"
                            : "it cannot be tried on the teacher's models");
        return;
    }
    json_set_flag(behaviour, "holds", result == PROBE_HOLDS);
    json_set_number(behaviour, "caught", caught);
    json_set_number(behaviour, "broken", broken);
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
        return fault(error, FAULT_INPUT, "%s: it must have one ltl block called \"%s\"", path,
                     name);
    if (!formula_read(job, model, block, &own, &plan->failure, error))
        return false;
    json_set_text(plan->info, "formula", g_strstrip(own.text));
    if (own.reading)
        json_set_text(plan->info, "reading", own.reading);

    g_autofree char *text = g_strdup_printf("(X (%s)) U (X (%s))", own.text,
                                            json_text(json_get(job->task, "yardstick"), "formula"));
    g_autoptr(PmlModel) again = NULL;
    g_auto(Formula) both = {0};
    again = probe_read(&(Specimen){.job = job, .path = path}, text, &both);
    if (again && !compare(job, &both, plan->info, error))
        return false;
    if (!json_is(plan->info, "relation", "equivalent"))
        judge_behaviour(job, own.text, json_set_object(plan->info, "behaviour"));
    return true;
}
