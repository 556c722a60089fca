#include "checkers/grading/promela/doubts.h"

#include "checkers/grading/hollow.h"
#include "checkers/grading/promela/census.h"
#include "checkers/grading/promela/probe.h"
#include "checkers/grading/promela/signals.h"
#include "promela/analysis/effects.h"

typedef struct {
    Prober prober;
    const Test *test;
    const cJSON *profile;
    Census census;
} Inquiry;

/* Each gives its doubt, or NULL. */
typedef char *Misgiving(Inquiry *inquiry);

static bool cannot(Inquiry *inquiry, const char *formula)
{
    return prober_find(&inquiry->prober, formula) == PROBE_HOLDS;
}

static char *ask_types(Inquiry *inquiry)
{
    g_autoptr(GString) all = g_string_new("true");
    json_each (atom, json_get(inquiry->profile, "open"))
        g_string_append_printf(all, " U (%s)", atom->valuestring);
    g_autoptr(PmlModel) model = NULL;
    g_auto(Formula) formula = {0};
    if (json_first(json_get(inquiry->profile, "open")))
        model = probe_read(&inquiry->prober.specimen, all->str, &formula);
    for (unsigned i = 0; model && i < ltl_atom_count(formula.pool); i++)
        if (signals_is_decided(probe_atom(&formula, i)))
            return g_strdup_printf(
                "a constant or a narrow type decides `%s`, whatever the model does",
                ltl_atom_text(formula.pool, i));
    return NULL;
}

static bool is_written(const PmlExpr *expr, G_GNUC_UNUSED void *unused)
{
    return expr->kind == PML_VARIABLE ? expr->variable->written : expr->kind == PML_FUNCTION;
}

static char *ask_numbers(Inquiry *inquiry)
{
    json_each (number, json_get(inquiry->profile, "numbers")) {
        g_autofree char *text = g_strdup_printf("(%s) != 0", number->valuestring);
        g_autoptr(PmlModel) model = NULL;
        g_auto(Formula) formula = {0};
        model = probe_read(&inquiry->prober.specimen, text, &formula);
        if (model && ltl_atom_count(formula.pool) &&
            !pml_find_expr(probe_atom(&formula, 0), is_written, NULL))
            return g_strdup_printf("nothing ever sets `%s`, which changes in the reference",
                                   number->valuestring);
    }
    return NULL;
}

static char *ask_company(Inquiry *inquiry)
{
    return json_flag(inquiry->profile, "company") && inquiry->census.processes < 2
               ? g_strdup("the model has a single process, where the reference has several")
               : NULL;
}

static char *ask_waits(Inquiry *inquiry)
{
    return json_flag(inquiry->profile, "waits") &&
                   prober_run(&inquiry->prober, (Probe){.variant = {.kind = VARIANT_HOPEFUL}}) ==
                       PROBE_HOLDS
               ? g_strdup("the deadlock is a wait for something that no statement could bring")
               : NULL;
}

static char *ask_goals(Inquiry *inquiry)
{
    json_each (goal, json_get(inquiry->profile, "goals")) {
        const char *formula = json_text(goal, "formula");
        if (!(inquiry->census.uses_timeout && strstr(formula, "timeout")) &&
            cannot(inquiry, formula))
            return g_strdup_printf("in no run does %s, as in the reference",
                                   json_text(goal, "words"));
    }
    return NULL;
}

static char *ask_assertions(Inquiry *inquiry)
{
    if (!json_flag(inquiry->profile, "asserts"))
        return NULL;
    if (!inquiry->census.has_assertions)
        return g_strdup("the reference has an assertion, but the model has none");
    return prober_run(&inquiry->prober, (Probe){.variant = {.kind = VARIANT_FAILING}}) ==
                   PROBE_HOLDS
               ? g_strdup("no run reaches an assertion, as one of the reference's does")
               : NULL;
}

static char *ask_end_labels(Inquiry *inquiry)
{
    const char *final = json_text(inquiry->profile, "final");
    if (!final || inquiry->census.uses_timeout ||
        prober_run(&inquiry->prober, (Probe){.variant = {.kind = VARIANT_NO_END_LABELS}}) !=
            PROBE_DEADLOCK)
        return NULL;
    g_autofree char *formula = g_strdup_printf("[] (timeout -> (%s))", final);
    return prober_run(&inquiry->prober, (Probe){.formula = formula}) == PROBE_VIOLATED
               ? g_strdup("an `end` label hides a deadlock: the model halts where the reference "
                          "never does")
               : NULL;
}

static bool withstands(Inquiry *inquiry, VariantKind kind)
{
    Probe probe = {json_text(inquiry->test->check, "formula"), {.kind = kind}, .finite = true};
    ProbeResult result = prober_run(&inquiry->prober, probe);
    return result == PROBE_HOLDS || result == PROBE_UNCHANGED;
}

/* One process that does things in turn needs no synchronisation. It is right if the order of its
 * steps is what keeps the property, and if it shows every scene that the reference does. */
static bool is_orderly(Inquiry *inquiry)
{
    if (!json_first(json_get(inquiry->profile, "scenes")) || withstands(inquiry, VARIANT_FORGETFUL))
        return false;
    json_each (scene, json_get(inquiry->profile, "scenes"))
        if (cannot(inquiry, scene->valuestring))
            return false;
    return true;
}

static char *ask_synchronisation(Inquiry *inquiry)
{
    return json_flag(inquiry->profile, "guarded") && withstands(inquiry, VARIANT_UNSYNCHRONISED) &&
                   !is_orderly(inquiry)
               ? g_strdup("it passes even if no process ever waits, which the reference does not")
               : NULL;
}

static void turn_to(Inquiry *inquiry, const Test *test)
{
    inquiry->test = test;
    inquiry->profile = json_get(test->source, "profile");
    prober_turn_to(&inquiry->prober, test);
}

static char *doubt_about_test(Inquiry *inquiry)
{
    static Misgiving *const QUESTIONS[] = {ask_types,      ask_company,        ask_waits,
                                           ask_goals,      ask_numbers,        ask_assertions,
                                           ask_end_labels, ask_synchronisation};
    g_autoptr(PmlModel) model =
        inquiry->profile ? probe_read(&inquiry->prober.specimen, NULL, NULL) : NULL;
    if (!model)
        return NULL;
    inquiry->census = census_of(model);
    int unfinished = inquiry->prober.unfinished;
    char *doubt = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(QUESTIONS) && !doubt; i++)
        doubt = QUESTIONS[i](inquiry);
    return doubt || inquiry->prober.unfinished == unfinished ? doubt : g_strdup(HOLLOW_TOO_LARGE);
}

void doubts_about(Job *job, Plan *plan, Survey *survey)
{
    Inquiry inquiry = {.prober = prober_new(job, survey)};
    cJSON *doubts = json_set_object(plan->info, "doubts");
    for (guint i = 0; i < plan->tests->len; i++) {
        const Test *test = plan->tests->pdata[i];
        if (!test->check)
            continue;
        turn_to(&inquiry, test);
        g_autofree char *doubt = doubt_about_test(&inquiry);
        if (doubt)
            json_set_text(doubts, inquiry.test->name, doubt);
    }
    if (inquiry.prober.unfinished)
        hollow_met_limit(plan);
    prober_clear(&inquiry.prober);
}
