#include "checkers/promela/evidence/vacuity.h"

#include "checkers/promela/evidence/side_search.h"
#include "ltl/print.h"

#define MOST_TRIGGERS 4

static void find_triggers(const Ltl *ltl, bool always, GPtrArray *triggers)
{
    if (ltl->op == LTL_AND || ltl->op == LTL_ALWAYS)
        find_triggers(ltl->left, always || ltl->op == LTL_ALWAYS, triggers);
    if (ltl->op == LTL_AND)
        find_triggers(ltl->right, always, triggers);
    if (always && ltl->op == LTL_IMPLIES && triggers->len < MOST_TRIGGERS &&
        !g_ptr_array_find(triggers, ltl->left, NULL))
        g_ptr_array_add(triggers, (void *)ltl->left);
}

bool vacuity_note(Job *job, const Formula *formula, const Property *property, Verdict *verdict,
                  GError **error)
{
    const Ltl *ltl = formula->ltl;
    bool whole = ltl->op == LTL_ALWAYS && ltl->left->op == LTL_IMPLIES;
    g_autoptr(GPtrArray) triggers = g_ptr_array_new();
    find_triggers(ltl, false, triggers);
    for (guint i = 0; i < triggers->len; i++) {
        const Ltl *trigger = triggers->pdata[i];
        Property never = {.fair = property->fair, .survey = property->survey};
        g_auto(Verdict) unused = {0};
        g_autoptr(GError) failure = NULL;
        SideAnswer answer = SIDE_UNKNOWN;
        if (formula_to_property(job, formula, ltl_unary(LTL_ALWAYS, ltl_not(trigger)), &never,
                                &unused, &failure) &&
            !side_search(job, formula->model, &never, &answer, error))
            return false;
        g_autofree char *text = ltl_print(trigger);
        if (answer == SIDE_HOLDS)
            (whole && property->graded ? verdict_suspect : verdict_note)(
                verdict, "vacuous: %s holds only because %s never happens",
                whole ? "the formula" : "a part of the formula", text);
        else if (answer == SIDE_UNKNOWN)
            verdict_note(verdict, "a brief search did not tell whether %s ever happens", text);
    }
    return true;
}
