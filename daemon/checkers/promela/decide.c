#include "checkers/promela/decide.h"

#include "checkers/promela/conclude.h"
#include "checkers/promela/evidence/explanation.h"
#include "checkers/promela/evidence/suspicion.h"
#include "checkers/promela/evidence/vacuity.h"

typedef struct {
    Job *job;
    PmlModel *model;
    const cJSON *check;
    bool searches;
    Verdict *verdict;
    Survey *survey;
    const SurveyEntry **asked; /* while the survey is asking */
} Decision;

static bool settle(const Decision *decision, Property *property, GError **error)
{
    property->fair = json_flag(decision->check, "fair");
    property->graded = json_flag(decision->check, "graded");
    property->survey = decision->survey;
    if (decision->asked) {
        *decision->asked = survey_ask(decision->survey, property, false);
        explain_ask(property);
        return true;
    }
    property->company = survey_company(property);
    g_autoptr(Subject) subject =
        subject_new(decision->job, decision->model, property, decision->verdict, error);
    return subject &&
           (!decision->searches || conclude(decision->job, subject, decision->verdict, error));
}

static bool decide_formula(const Decision *decision, const PmlBlock *block, GError **error)
{
    g_auto(Formula) formula = {0};
    Verdict *verdict = decision->verdict;
    if (!formula_read(decision->job, decision->model, block, &formula, verdict, error))
        return false;
    if (block)
        json_set_text(verdict_evidence(verdict), "formula", formula.text);
    if (formula.reading)
        json_set_text(verdict_evidence(verdict), "reading", formula.reading);
    Property property = {.goal = GOAL_LTL, .claim = formula.conditions};
    /* Only a label that a formula watches can make a model that has no plain form. */
    if (!decision->searches)
        return !(pml_features(formula.conditions) & PML_USES_REMOTE_LABEL) ||
               settle(decision, &property, error);
    if (!formula_to_property(decision->job, &formula, formula.ltl, &property, verdict, error) ||
        !settle(decision, &property, error))
        return false;
    return (verdict->outcome != VERDICT_HOLDS && !decision->asked) ||
           vacuity_note(decision->job, &formula, &property, verdict, error);
}

static bool decide_block(const Decision *decision, const PmlBlock *block, GError **error)
{
    if (json_flag(decision->check, "graded"))
        suspect_block(decision->verdict, decision->model, block);
    if (!block->is_never)
        return decide_formula(decision, block, error);
    Pass pass;
    pass_start(&pass, decision->job);
    Property property = {
        .goal = GOAL_NEVER,
        .claim = pml_read_never(decision->model, block, &pass.budget, pass.report, error)};
    return pass_end(&pass, decision->verdict, error) && settle(decision, &property, error);
}

static bool refuse_twin(const Decision *decision, const PmlBlock *block, GError **error)
{
    Pass pass;
    pass_start(&pass, decision->job);
    pml_source_begin(decision->model->source, &pass.budget, pass.report);
    pml_fault(decision->model->source, FAULT_INPUT, block->first,
              "a second claim is called %s; give each its own name", block->name);
    pml_report_check(pass.report, error);
    return pass_end(&pass, decision->verdict, error);
}

static bool decide_named(const Decision *decision, const char *name, GError **error)
{
    const PmlBlock *found = NULL;
    g_autoptr(GString) known = g_string_new(NULL);
    pml_each (block, decision->model->blocks) {
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", block->name);
        if (strcmp(block->name, name) != 0)
            continue;
        if (found)
            return refuse_twin(decision, block, error);
        found = block;
    }
    return found ? decide_block(decision, found, error)
                 : fault(error, FAULT_INPUT, "%s has no ltl block called \"%s\"; it has %s",
                         pml_model_path(decision->model), name, known->len ? known->str : "none");
}

/* Plain SPIN would check the first alone. */
static bool decide_never_claims(const Decision *decision, GError **error)
{
    bool any = false;
    pml_each (block, decision->model->blocks) {
        any |= block->is_never;
        if (block->is_never && decision->verdict->outcome != VERDICT_VIOLATED &&
            !decide_block(decision, block, error))
            return false;
    }
    return any ||
           fault(error, FAULT_INPUT, "%s has no never claim", pml_model_path(decision->model));
}

/* Without its labels, every model has no acceptance cycle, and every loop makes no progress. */
static bool decide_labels(const Decision *decision, Goal goal, const char *prefix, GError **error)
{
    if (!reading_has_label(decision->model, prefix))
        return fault(error, FAULT_INPUT, "%s has no label that starts with `%s`",
                     pml_model_path(decision->model), prefix);
    return settle(decision, &(Property){.goal = goal}, error);
}

static bool decide_check(const Decision *decision, GError **error)
{
    const cJSON *check = decision->check;
    if (json_text(check, "formula")) {
        json_set_text(verdict_evidence(decision->verdict), "formula", json_text(check, "formula"));
        return decide_formula(decision, NULL, error);
    }
    if (json_text(check, "ltl"))
        return decide_named(decision, json_text(check, "ltl"), error);
    if (json_is(check, "check", "never"))
        return decide_never_claims(decision, error);
    if (json_is(check, "check", "acceptance"))
        return decide_labels(decision, GOAL_ACCEPTANCE, "accept", error);
    if (json_is(check, "check", "progress"))
        return decide_labels(decision, GOAL_PROGRESS, "progress", error);
    return settle(decision, &(Property){.goal = GOAL_SAFETY}, error);
}

bool decide(Job *job, PmlModel *model, const cJSON *check, Survey *survey, Verdict *verdict,
            GError **error)
{
    verdict_diagnose(verdict, model->warnings);
    if (json_flag(check, "graded"))
        suspect_model(verdict, model);
    bool decided = decide_check(&(Decision){job, model, check, true, verdict, survey, NULL}, error);
    /* A simulation that follows the route must read the same model. */
    cJSON *counterexample = json_get(verdict->evidence, "counterexample");
    if (json_text(counterexample, "route")) {
        json_set_text(counterexample, "model", json_text(check, "model"));
        json_set_copy(counterexample, "defines", json_get(check, "defines"));
    }
    return decided;
}

const SurveyEntry *decide_ask(Job *job, PmlModel *model, const cJSON *check, Survey *survey)
{
    const SurveyEntry *asked = NULL;
    g_auto(Verdict) unused = {0};
    g_autoptr(GError) failure = NULL;
    return decide_check(&(Decision){job, model, check, true, &unused, survey, &asked}, &failure)
               ? asked
               : NULL;
}

bool decide_nothing(Job *job, PmlModel *model, const cJSON *check, Verdict *verdict, GError **error)
{
    return decide_check(&(Decision){job, model, check, false, verdict, NULL, NULL}, error);
}
