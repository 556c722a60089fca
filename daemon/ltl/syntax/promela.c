#include "ltl/syntax/promela.h"

#include "ltl/operator.h"
#include "ltl/pool.h"

static bool is_probe(const Ltl *formula)
{
    if (formula->op != LTL_ATOM || !formula->pool->promela)
        return false;
    const char *text = ltl_atom_text(formula->pool, formula->value);
    text += *text == 'n';
    return g_str_has_prefix(text, "empty(") || g_str_has_prefix(text, "full(");
}

bool promela_has_probe(const Ltl *formula)
{
    return formula && (is_probe(formula) || promela_has_probe(formula->right) ||
                       promela_has_probe(formula->left));
}

static void append_enclosed(GString *text, const Ltl *formula, bool negated,
                            const char *const *atoms)
{
    g_string_append_c(text, '(');
    promela_append_condition(text, formula, negated, atoms);
    g_string_append_c(text, ')');
}

static void append_probe(GString *text, const Ltl *probe, bool negated)
{
    const char *call = ltl_atom_text(probe->pool, probe->value);
    if (negated && *call == 'n')
        call++;
    else if (negated)
        g_string_append_c(text, 'n');
    g_string_append(text, call);
}

static void append_junction(GString *text, const Ltl *formula, bool negated,
                            const char *const *atoms)
{
    if (operator_continues_chain(formula->op, formula->left))
        append_junction(text, formula->left, negated, atoms);
    else
        append_enclosed(text, formula->left, negated != (formula->op == LTL_IMPLIES), atoms);
    g_string_append(text, (formula->op == LTL_AND) != negated ? " && " : " || ");
    append_enclosed(text, formula->right, negated, atoms);
}

static void append_iff(GString *text, const Ltl *formula, bool negated, const char *const *atoms)
{
    if (!promela_has_probe(formula)) {
        g_string_append_c(text, '!');
        append_enclosed(text, formula->left, false, atoms);
        g_string_append(text, negated ? " != !" : " == !");
        append_enclosed(text, formula->right, false, atoms);
        return;
    }
    for (int side = 0; side < 2; side++) {
        g_string_append(text, side ? " || " : "");
        append_enclosed(text, formula->left, side, atoms);
        g_string_append(text, " && ");
        append_enclosed(text, formula->right, side != negated, atoms);
    }
}

void promela_append_condition(GString *text, const Ltl *formula, bool negated,
                              const char *const *atoms)
{
    if (text->len > PROMELA_MAX_BYTES)
        return;
    if (formula->op == LTL_NOT) {
        promela_append_condition(text, formula->left, !negated, atoms);
    } else if (formula->op == LTL_IFF) {
        append_iff(text, formula, negated, atoms);
    } else if (formula->op >= LTL_AND && formula->op <= LTL_IMPLIES) {
        append_junction(text, formula, negated, atoms);
    } else if (!atoms && is_probe(formula)) {
        append_probe(text, formula, negated);
    } else {
        g_string_append(text, negated ? "!(" : "");
        promela_append_value(text, formula, atoms);
        g_string_append(text, negated ? ")" : "");
    }
}

/* Puts parentheses around an operand that binds less tightly than NEEDED. */
static void append_operand(GString *text, const Ltl *operand, Binding needed,
                           const char *const *atoms)
{
    bool parentheses = operator_binding(operand->op) < needed || (atoms && operand->op == LTL_ATOM);
    g_string_append(text, parentheses ? "(" : "");
    promela_append_value(text, operand, atoms);
    g_string_append(text, parentheses ? ")" : "");
}

void promela_append_value(GString *text, const Ltl *formula, const char *const *atoms)
{
    Binding binding = operator_binding(formula->op);
    if (formula->op == LTL_ATOM) {
        g_string_append(text, atoms ? atoms[formula->value]
                                    : ltl_atom_text(formula->pool, formula->value));
    } else if (!formula->left) {
        g_string_append_printf(text, "%d", formula->op == LTL_TRUE ? 1 : formula->value);
    } else if (!formula->right) {
        /* Promela reads `!!` and `--` as other operators. */
        g_string_append(text, operator_symbol(formula->op));
        append_operand(text, formula->left, BINDS_LEAF, atoms);
    } else if (operator_is_arithmetic(formula->op)) {
        append_operand(text, formula->left, binding, atoms);
        g_string_append_printf(text, " %s ", operator_symbol(formula->op));
        append_operand(text, formula->right, binding + 1, atoms);
    } else {
        promela_append_condition(text, formula, false, atoms);
    }
}
