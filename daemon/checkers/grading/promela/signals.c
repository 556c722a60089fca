#include "checkers/grading/promela/signals.h"

#include "checkers/grading/promela/probe.h"
#include "promela/analysis/effects.h"
#include "promela/analysis/values.h"
#include "promela/text/operator.h"

#define SMALL_ARRAY 4

static void signal_clear(void *signal)
{
    g_free(((Signal *)signal)->text);
    g_free(((Signal *)signal)->number);
}

static void add_signal(GArray *signals, char *taken, const char *number)
{
    for (guint i = 0; i < signals->len; i++)
        if (strcmp(g_array_index(signals, Signal, i).text, taken) == 0) {
            g_free(taken);
            return;
        }
    g_array_append_val(signals, ((Signal){taken, g_strdup(number)}));
}

static bool is_element(const PmlExpr *expr, G_GNUC_UNUSED void *unused)
{
    int index;
    return expr->kind == PML_VARIABLE && expr->variable->length > 1 &&
           expr->variable->length <= SMALL_ARRAY && pml_index(expr) &&
           pml_constant(pml_index(expr), &index);
}

/* A test about `wants[0]` stands for each process. */
static void add_siblings(GArray *signals, const PmlExpr *atom, const char *text)
{
    const PmlExpr *element = pml_find_expr(atom, is_element, NULL);
    g_autofree char *written =
        element ? formula_text((PmlTokens){element->first, element->last + 1}, NULL) : NULL;
    for (int i = 0; element && i < element->variable->length; i++) {
        g_autoptr(GString) sibling = g_string_new(text);
        g_autofree char *other = g_strdup_printf("%s[%d]", element->variable->name, i);
        g_string_replace(sibling, g_strstrip(written), other, 1);
        add_signal(signals, g_strdup(sibling->str), NULL);
    }
}

static bool add_number(const PmlExpr *reference, void *signals)
{
    const PmlType *type = pml_type(reference);
    int first;
    if (type && type->base > PML_BIT && type->base <= PML_UNSIGNED &&
        pml_initial_value(reference, &first)) {
        g_autofree char *text =
            formula_text((PmlTokens){reference->first, reference->last + 1}, NULL);
        g_strstrip(text);
        add_signal(signals, g_strdup_printf("%s != %d", text, first), text);
    }
    return false;
}

GArray *signals_of(const Formula *formula)
{
    GArray *signals = g_array_new(false, false, sizeof(Signal));
    g_array_set_clear_func(signals, signal_clear);
    unsigned count = ltl_atom_count(formula->pool);
    for (unsigned i = 0; i < count; i++)
        add_signal(signals, g_strdup(ltl_atom_text(formula->pool, i)), NULL);
    for (unsigned i = 0; i < count; i++) {
        add_siblings(signals, probe_atom(formula, i), ltl_atom_text(formula->pool, i));
        pml_find_reference(probe_atom(formula, i), add_number, signals);
    }
    return signals;
}

bool signals_is_decided(const PmlExpr *atom)
{
    int value;
    if (pml_constant(atom, &value))
        return true;
    if (atom->kind != PML_BINARY || !pml_among(atom->op, " < <= > >= == != "))
        return false;
    PmlRange left = pml_range(pml_operand(atom, 0)), right = pml_range(pml_operand(atom, 1));
    if (pml_among(atom->op, " == != "))
        return left.high < right.low || right.high < left.low;
    gint64 least, most;
    return pml_apply(atom->op, left.low, right.high, &least) &&
           pml_apply(atom->op, left.high, right.low, &most) && least == most;
}
