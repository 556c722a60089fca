/* `a` accepts a trace that `b` rejects exactly when `a && !b` is satisfiable. Only the part of that
 * automaton which is needed gets built, so nothing is gained by keeping a reference's automaton. */
#include "ltl/compare.h"

#include "ltl/automata/witness.h"
#include "ltl/evaluate.h"

#include <string.h>

/* LASSO without one moment, and with its loop starting at PREFIX. */
static LtlLasso *without_moment(const LtlLasso *lasso, size_t moment, size_t prefix)
{
    LtlLasso *shorter = ltl_lasso_copy(lasso);
    shorter->length--;
    shorter->prefix = prefix;
    memmove(ltl_lasso_letter(shorter, moment), ltl_lasso_letter(shorter, moment + 1),
            (shorter->length - moment) * shorter->words * sizeof(uint64_t));
    return shorter;
}

static bool try_without(const Ltl *formula, LtlLasso **witness, size_t moment, size_t prefix,
                        Meter *meter)
{
    if (prefix < 1 || prefix + 1 >= (*witness)->length || !meter_work(meter, 4 * formula->size))
        return false;
    g_autoptr(LtlLasso) shorter = without_moment(*witness, moment, prefix);
    bool holds = false;
    if (!ltl_check(formula, shorter, &meter->budget, &holds, NULL) || !holds)
        return false;
    ltl_lasso_free(*witness);
    *witness = g_steal_pointer(&shorter);
    return true;
}

/* Drops moments, or starts the loop earlier in place of the last one, while the formula holds. */
static void shorten(const Ltl *formula, LtlLasso **witness, Meter *meter)
{
    for (bool changed = true; changed;) {
        changed =
            try_without(formula, witness, (*witness)->length - 1, (*witness)->prefix - 1, meter);
        for (size_t t = (*witness)->length; t-- > 0;)
            changed |= try_without(formula, witness, t,
                                   (*witness)->prefix - (t < (*witness)->prefix), meter);
    }
}

static bool find_confirmed(const Ltl *formula, Meter *meter, bool shortened, LtlLasso **witness,
                           GError **error)
{
    *witness = NULL;
    g_autoptr(LtlLasso) found = witness_find(formula, meter);
    bool holds = true;
    if (found && !ltl_check(formula, found, &meter->budget, &holds, error))
        return false;
    if (!holds)
        return fault(error, FAULT_INTERNAL, "the automaton and the evaluator disagree on a trace");
    if (found && shortened)
        shorten(formula, &found, meter);
    if (!meter_check(meter, error))
        return false;
    *witness = g_steal_pointer(&found);
    return true;
}

static void add_conjuncts(GHashTable *set, const Ltl *formula)
{
    for (; formula->op == LTL_AND; formula = formula->left)
        add_conjuncts(set, formula->right);
    g_hash_table_add(set, (void *)formula);
}

static bool has_conjuncts(GHashTable *set, const Ltl *formula)
{
    for (; formula->op == LTL_AND; formula = formula->left)
        if (!has_conjuncts(set, formula->right))
            return false;
    return g_hash_table_contains(set, formula);
}

/* Settles a long list of requirements in another order, whose automaton would be out of reach. */
static bool plainly_implies(const Ltl *strong, const Ltl *weak)
{
    g_autoptr(GHashTable) conjuncts = g_hash_table_new(NULL, NULL);
    add_conjuncts(conjuncts, strong);
    return has_conjuncts(conjuncts, weak);
}

static bool find_difference(const Ltl *accepts, const Ltl *rejects, const Ltl *assume, Meter *meter,
                            bool shortened, LtlLasso **witness, GError **error)
{
    const Ltl *premise = ltl_and(accepts, assume);
    if (plainly_implies(premise, rejects))
        return true;
    return find_confirmed(ltl_and(premise, ltl_not(rejects)), meter, shortened, witness, error);
}

bool ltl_satisfy(const Ltl *formula, const LtlBudget *budget, LtlLasso **witness, GError **error)
{
    Meter meter = meter_start(budget);
    return find_confirmed(formula, &meter, true, witness, error);
}

bool ltl_compare(const Ltl *answer, const Ltl *reference, const Ltl *assume,
                 const LtlBudget *budget, LtlComparison *comparison, GError **error)
{
    Meter meter = meter_start(budget);
    g_autoptr(LtlLasso) extra = NULL;
    g_autoptr(LtlLasso) missing = NULL;
    if (!find_difference(answer, reference, assume, &meter, true, &extra, error) ||
        !find_difference(reference, answer, assume, &meter, true, &missing, error))
        return false;
    if (extra)
        comparison->relation = missing ? LTL_INCOMPARABLE : LTL_WEAKER;
    else
        comparison->relation = missing ? LTL_STRONGER : LTL_EQUIVALENT;
    comparison->only_answer = g_steal_pointer(&extra);
    comparison->only_reference = g_steal_pointer(&missing);
    return true;
}

bool ltl_equivalent(const Ltl *first, const Ltl *second, const Ltl *assume, const LtlBudget *budget,
                    bool *equivalent, GError **error)
{
    Meter meter = meter_start(budget);
    g_autoptr(LtlLasso) witness = NULL;
    if (!find_difference(first, second, assume, &meter, false, &witness, error) ||
        (!witness && !find_difference(second, first, assume, &meter, false, &witness, error)))
        return false;
    *equivalent = !witness;
    return true;
}

void ltl_comparison_clear(LtlComparison *comparison)
{
    g_clear_pointer(&comparison->only_answer, ltl_lasso_free);
    g_clear_pointer(&comparison->only_reference, ltl_lasso_free);
}

const char *ltl_relation_name(LtlRelation relation)
{
    static const char *const NAMES[] = {
        [LTL_EQUIVALENT] = "equivalent",
        [LTL_WEAKER] = "weaker",
        [LTL_STRONGER] = "stronger",
        [LTL_INCOMPARABLE] = "incomparable",
    };
    return NAMES[relation];
}
