#include "checkers/promela/evidence/suspicion.h"

#include "checkers/promela/search/search.h"
#include "ltl/print.h"
#include "promela/text/place.h"

static void flag(Verdict *verdict)
{
    json_set_flag(verdict_evidence(verdict), "suspect", true);
}

static void suspect_formula(Verdict *verdict, const PmlModel *model)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    const PmlTokens *typed = &model->text.typed_formula;
    for (const PmlToken *token = typed->first; token != typed->end; token++) {
        const char *definition = g_hash_table_lookup(model->source->definitions, token->text);
        if (definition && !token->painted && g_hash_table_add(named, (char *)token->text))
            verdict_note(verdict, "%s in the test's formula is a macro of the model: %s",
                         token->text, definition);
    }
    if (!g_hash_table_size(named))
        return;
    g_autofree char *expanded = formula_text(model->text.formula, NULL);
    verdict_note(verdict, "with the model's macros the formula is: %s", expanded);
    flag(verdict);
}

void suspect_model(Verdict *verdict, const PmlModel *model)
{
    for (const char *const *keyword = PML_RESERVED; *keyword; keyword++) {
        const char *definition = g_hash_table_lookup(model->source->definitions, *keyword);
        if (definition) {
            verdict_note(verdict, "the model redefines the keyword %s: %s", *keyword, definition);
            flag(verdict);
        }
    }
    if (model->has_c) {
        verdict_note(verdict, "the model holds embedded C, which can change what pan reports");
        flag(verdict);
    }
    suspect_formula(verdict, model);
}

void suspect_block(Verdict *verdict, const PmlModel *model, const PmlBlock *block)
{
    g_autofree char *place = pml_where(model->source, block->first);
    g_autofree char *text = formula_text((PmlTokens){block->first, block->close + 1}, NULL);
    verdict_note(verdict, "the test relies on the model's own claim at %s: %s", place, text);
    flag(verdict);
}

bool suspect_vacuity(Job *job, const Formula *formula, bool fair, Verdict *verdict, GError **error)
{
    const Ltl *ltl = formula->ltl;
    if (ltl->op != LTL_ALWAYS || ltl->left->op != LTL_IMPLIES)
        return true;
    const Ltl *trigger = ltl->left->left;
    Property never = {.fair = fair};
    g_autoptr(GError) failure = NULL;
    g_auto(Verdict) unused = {0};
    g_autoptr(Subject) subject =
        formula_to_property(job, formula, ltl_unary(LTL_ALWAYS, ltl_not(trigger)), &never, &unused,
                            &failure)
            ? subject_new(job, formula->model, &never, &unused, &failure)
            : NULL;
    g_auto(Pan) pan = {0};
    if (subject && pan_generate(&pan, job, subject, &failure))
        search_briefly(&pan, &failure);
    if (job->postponed || g_error_matches(failure, FAULT, FAULT_CANCELLED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    g_autofree char *text = ltl_print(trigger);
    if (!failure && pan.report.outcome == PAN_HOLDS) {
        verdict_note(verdict, "vacuous: the formula holds only because %s never happens", text);
        flag(verdict);
    } else if (failure || !pan_is_violation(pan.report.outcome)) {
        verdict_note(verdict, "a brief search did not tell whether %s ever happens", text);
    }
    return true;
}
