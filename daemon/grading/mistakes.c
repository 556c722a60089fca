#include "grading/mistakes.h"

#include "ltl/evaluate.h"
#include "ltl/meter.h"

GArray *examples_new(void)
{
    return g_array_new(false, false, sizeof(Example));
}

Mistakes *mistakes_new(const Ltl *right, const Ltl *assume, const LtlBudget *budget, GError **error)
{
    g_autoptr(Mistakes) mistakes = g_new(Mistakes, 1);
    *mistakes = (Mistakes){.mutants = g_array_new(false, false, sizeof(LtlMutant)),
                           .meanings = partition_new(assume)};
    g_autoptr(GArray) all = ltl_mutants(right, budget, error);
    const Ltl *first;
    if (!all || !partition_add(mistakes->meanings, right, budget, &first, error))
        return NULL;
    for (guint i = 0; i < all->len; i++) {
        /* A small comparison ends before it would look at the clock. */
        Meter meter = meter_start(budget);
        meter_poll(&meter);
        const LtlMutant *mutant = &g_array_index(all, LtlMutant, i);
        if (!meter_check(&meter, error) ||
            !partition_add(mistakes->meanings, mutant->formula, budget, &first, error))
            return NULL;
        if (first == mutant->formula)
            g_array_append_val(mistakes->mutants, *mutant);
    }
    for (int value = 0; value < 2; value++)
        if (!partition_add(mistakes->meanings, ltl_constant(right->pool, value), budget,
                           &mistakes->constants[value], error))
            return NULL;
    return g_steal_pointer(&mistakes);
}

void mistakes_free(Mistakes *mistakes)
{
    g_array_unref(mistakes->mutants);
    partition_free(mistakes->meanings);
    g_free(mistakes);
}

bool mistakes_explain(Mistakes *mistakes, const Ltl *answer, const LtlBudget *budget,
                      const char **misconception, GError **error)
{
    const Ltl *first;
    *misconception = NULL;
    if (!partition_find(mistakes->meanings, answer, budget, &first, error))
        return false;
    /* Many mistakes end in a constant, and so does giving up. */
    if (first == mistakes->constants[false] || first == mistakes->constants[true])
        return true;
    for (guint i = 0; i < mistakes->mutants->len; i++)
        if (g_array_index(mistakes->mutants, LtlMutant, i).formula == first)
            *misconception = g_array_index(mistakes->mutants, LtlMutant, i).misconception;
    return true;
}

static bool find_exposing(const GArray *examples, const Ltl *formula, Meter *meter,
                          const Example **exposing, GError **error)
{
    *exposing = NULL;
    for (guint i = 0; i < examples->len && !*exposing; i++) {
        const Example *example = &g_array_index(examples, Example, i);
        bool holds;
        meter_work(meter, formula->size * (1 + example->lasso->length / 64));
        if (!meter_check(meter, error) ||
            !ltl_check(formula, example->lasso, &meter->budget, &holds, error))
            return false;
        *exposing = holds != example->expected ? example : NULL;
    }
    return true;
}

bool examples_expose(const GArray *examples, const Ltl *formula, const LtlBudget *budget,
                     const Example **exposing, GError **error)
{
    Meter meter = meter_start(budget);
    return find_exposing(examples, formula, &meter, exposing, error);
}

GPtrArray *mistakes_surviving(const Mistakes *mistakes, const GArray *examples,
                              const GArray *mislabelled, const LtlBudget *budget, GError **error)
{
    g_autoptr(GPtrArray) surviving = g_ptr_array_new();
    Meter meter = meter_start(budget);
    for (guint i = 0; i < mistakes->mutants->len; i++) {
        LtlMutant *mutant = &g_array_index(mistakes->mutants, LtlMutant, i);
        const Example *exposing, *siding = NULL;
        if (!find_exposing(examples, mutant->formula, &meter, &exposing, error) ||
            (exposing && mislabelled &&
             !find_exposing(mislabelled, mutant->formula, &meter, &siding, error)))
            return NULL;
        if (!exposing || siding)
            g_ptr_array_add(surviving, mutant);
    }
    return g_steal_pointer(&surviving);
}
