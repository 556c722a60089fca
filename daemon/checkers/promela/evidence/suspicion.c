#include "checkers/promela/evidence/suspicion.h"

#include "checkers/promela/search/search.h"
#include "ltl/print.h"

#include <string.h>

static void flag(Verdict *verdict)
{
    json_set_flag(verdict_evidence(verdict), "suspect", true);
}

static void suspect_formula(Verdict *verdict, const Model *model, const char *formula,
                            GList *macros)
{
    g_autofree char *shielded = preprocess_shield(formula);
    bool any = false;
    for (GList *name = macros; name; name = name->next)
        if (source_mentions(shielded, name->data)) {
            verdict_note(verdict, "%s in the test's formula is a macro of the model: %s",
                         (char *)name->data,
                         (char *)g_hash_table_lookup(model->macros, name->data));
            any = true;
        }
    if (!any || model->formula->len < 3)
        return;
    const Token *first = &g_array_index(model->formula, Token, 0);
    g_autofree char *expanded = tokens_text(first + 1, first + model->formula->len - 2);
    verdict_note(verdict, "with the model's macros the formula is: %s", expanded);
    flag(verdict);
}

void suspect_model(Verdict *verdict, const Model *model, const char *formula)
{
    g_autoptr(GList) macros =
        g_list_sort(g_hash_table_get_keys(model->macros), (GCompareFunc)strcmp);
    for (GList *name = macros; name; name = name->next)
        if (word_is_reserved(name->data)) {
            verdict_note(verdict, "the model redefines the keyword %s: %s", (char *)name->data,
                         (char *)g_hash_table_lookup(model->macros, name->data));
            flag(verdict);
        }
    if (model->has_c) {
        verdict_note(verdict, "the model holds embedded C, which can change what pan reports");
        flag(verdict);
    }
    if (formula)
        suspect_formula(verdict, model, formula, macros);
}

void suspect_block(Verdict *verdict, const Model *model, const Block *block)
{
    g_autofree char *place = model_place(model, block->first);
    g_autofree char *text = tokens_text(block->first, block->close + 1);
    verdict_note(verdict, "the test relies on the model's own claim at %s: %s", place, text);
    flag(verdict);
}

bool suspect_vacuity(Job *job, Model *model, Formula *formula, bool fair, Verdict *verdict,
                     GError **error)
{
    const Ltl *ltl = formula->ltl;
    if (ltl->op != LTL_ALWAYS || ltl->left->op != LTL_IMPLIES)
        return true;
    const Ltl *trigger = ltl->left->left;
    Property never = {.fair = fair};
    g_autoptr(GError) failure = NULL;
    g_autoptr(Subject) subject =
        formula_to_property(job, formula, ltl_unary(LTL_ALWAYS, ltl_not(trigger)), &never, &failure)
            ? subject_new(job, model, &never, &failure)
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
