#include "checkers/promela/decide.h"

#include "checkers/promela/conclude.h"
#include "checkers/promela/evidence/suspicion.h"

#include <string.h>

typedef struct {
    Job *job;
    Model *model;
    const char *path;
    bool fair, graded;
    Verdict *verdict;
} Decision;

Model *decide_load(Job *job, const cJSON *check, GError **error)
{
    ModelRequest request = {json_text(check, "model"), json_get(check, "defines"),
                            json_text(check, "formula"), json_flag(check, "graded")};
    return model_load(job, &request, error);
}

static bool decide_formula(const Decision *decision, const Block *block, GError **error)
{
    g_auto(Formula) formula = {0};
    Verdict *verdict = decision->verdict;
    if (!formula_read(decision->model, block, &formula, error))
        return false;
    if (block)
        json_set_text(verdict_evidence(verdict), "formula", formula.text);
    if (formula.reading)
        json_set_text(verdict_evidence(verdict), "reading", formula.reading);
    Property property = {.fair = decision->fair};
    if (!formula_to_property(decision->job, &formula, formula.ltl, &property, error) ||
        !conclude(decision->job, decision->model, &property, verdict, error))
        return false;
    return !decision->graded || verdict->outcome != VERDICT_HOLDS ||
           suspect_vacuity(decision->job, decision->model, &formula, decision->fair, verdict,
                           error);
}

static bool decide_block(const Decision *decision, const Block *block, GError **error)
{
    if (decision->graded)
        suspect_block(decision->verdict, decision->model, block);
    if (block->kind == BLOCK_LTL)
        return decide_formula(decision, block, error);
    Property property = {.goal = GOAL_NEVER, .fair = decision->fair, .never = block};
    return conclude(decision->job, decision->model, &property, decision->verdict, error);
}

static bool decide_named(const Decision *decision, const char *name, GError **error)
{
    const Block *found = NULL;
    g_autoptr(GString) known = g_string_new(NULL);
    model_each_block (block, decision->model) {
        if (block->kind == BLOCK_TRACE)
            continue;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", block->name);
        if (strcmp(block->name, name) != 0)
            continue;
        if (found)
            return model_refuse(decision->model, block->first, FAULT_INPUT, error,
                                "a second claim is called %s; give each its own name", name);
        found = block;
    }
    return found ? decide_block(decision, found, error)
                 : fault(error, FAULT_INPUT, "%s has no ltl block called \"%s\"; it has %s",
                         decision->path, name, known->len ? known->str : "none");
}

/* Plain SPIN would check the first alone. */
static bool decide_never_claims(const Decision *decision, GError **error)
{
    Verdict *verdict = decision->verdict;
    model_each_block (block, decision->model)
        if (block->kind == BLOCK_NEVER && verdict->outcome != VERDICT_VIOLATED &&
            !decide_block(decision, block, error))
            return false;
    return verdict->outcome != VERDICT_NONE ||
           fault(error, FAULT_INPUT, "%s has no never claim", decision->path);
}

/* Without its labels, every model has no acceptance cycle, and every loop makes no progress. */
static bool decide_labels(const Decision *decision, Goal goal, const char *prefix, GError **error)
{
    if (!labels_find(decision->model->labels, prefix))
        return fault(error, FAULT_INPUT, "%s has no label that starts with `%s`", decision->path,
                     prefix);
    Property property = {.goal = goal, .fair = decision->fair};
    return conclude(decision->job, decision->model, &property, decision->verdict, error);
}

bool decide(Job *job, Model *model, const cJSON *check, Verdict *verdict, GError **error)
{
    Decision decision = {job,
                         model,
                         json_text(check, "model"),
                         json_flag(check, "fair"),
                         json_flag(check, "graded"),
                         verdict};
    const char *formula = json_text(check, "formula");
    if (decision.graded)
        suspect_model(verdict, model, formula);
    if (formula) {
        json_set_text(verdict_evidence(verdict), "formula", formula);
        return decide_formula(&decision, NULL, error);
    }
    if (json_text(check, "ltl"))
        return decide_named(&decision, json_text(check, "ltl"), error);
    if (json_is(check, "check", "never"))
        return decide_never_claims(&decision, error);
    if (json_is(check, "check", "acceptance"))
        return decide_labels(&decision, GOAL_ACCEPTANCE, "accept", error);
    if (json_is(check, "check", "progress"))
        return decide_labels(&decision, GOAL_PROGRESS, "progress", error);
    return conclude(job, model, &(Property){.goal = GOAL_SAFETY}, verdict, error);
}
