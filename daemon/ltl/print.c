#include "ltl/print.h"

#include "ltl/operator.h"
#include "ltl/pool.h"

typedef struct {
    GString *text;
    bool grouped;
    size_t enough; /* bytes after which the rest does not matter */
} Printer;

static bool needs_parentheses(const Printer *printer, const Ltl *parent, const Ltl *operand,
                              bool on_left)
{
    if (pool_is_compound_atom(operand))
        return printer->grouped || !parent->right;
    if (!operand->left)
        return false;
    if (printer->grouped)
        return !(on_left && operator_continues_chain(parent->op, operand));
    Binding outer = operator_binding(parent->op), inner = operator_binding(operand->op);
    if (!parent->right)
        return inner < BINDS_UNARY || (parent->op == LTL_NEXT && operand->op == LTL_MINUS);
    return on_left ? inner < outer : inner <= outer;
}

static void append(Printer *printer, const Ltl *formula);

static void append_operand(Printer *printer, const Ltl *parent, bool on_left)
{
    const Ltl *operand = on_left ? parent->left : parent->right;
    bool parentheses = needs_parentheses(printer, parent, operand, on_left);
    if (parentheses)
        g_string_append_c(printer->text, '(');
    append(printer, operand);
    if (parentheses)
        g_string_append_c(printer->text, ')');
}

static void append(Printer *printer, const Ltl *formula)
{
    GString *text = printer->text;
    if (text->len > printer->enough)
        return;
    if (formula->op == LTL_ATOM) {
        g_string_append(text, ltl_atom_text(formula->pool, formula->value));
    } else if (formula->op == LTL_NUMBER) {
        g_string_append_printf(text, "%d", formula->value);
    } else if (formula->right) {
        append_operand(printer, formula, true);
        g_string_append_c(text, ' ');
        g_string_append(text, operator_symbol(formula->op));
        g_string_append_c(text, ' ');
        append_operand(printer, formula, false);
    } else {
        g_string_append(text, operator_symbol(formula->op));
        if (operator_is_temporal(formula->op))
            g_string_append_c(text, ' ');
        if (formula->left)
            append_operand(printer, formula, true);
    }
}

static GString *print(const Ltl *formula, bool grouped, size_t enough)
{
    Printer printer = {g_string_new(NULL), grouped, enough};
    append(&printer, formula);
    return printer.text;
}

char *ltl_print(const Ltl *formula)
{
    return g_string_free(print(formula, false, SIZE_MAX), false);
}

char *ltl_print_grouped(const Ltl *formula)
{
    return g_string_free(print(formula, true, SIZE_MAX), false);
}

char *ltl_print_short(const Ltl *formula, unsigned limit)
{
    GString *text = print(formula, false, (size_t)limit * 4);
    if (g_utf8_strlen(text->str, -1) > limit) {
        g_string_truncate(text, g_utf8_offset_to_pointer(text->str, MAX(limit, 1) - 1) - text->str);
        g_string_append(text, "…");
    }
    return g_string_free(text, false);
}
