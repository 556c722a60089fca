#include "promela/plain/printer.h"

#include "promela/analysis/values.h"
#include "promela/text/operator.h"

static void put(Printer *printer, const char *text)
{
    g_string_append(printer->text, text);
}

static void print_enclosed(Printer *printer, const char *open, const PmlExpr *expr, bool as_truth,
                           const char *close)
{
    put(printer, open);
    pml_print_expression(printer, expr, as_truth);
    put(printer, close);
}

/* Whether a C compiler may see its value, as it does that of `N > 1`, `x * 0` or `(x -> 1 : 1)`. */
static bool may_be_folded(const PmlExpr *expr)
{
    if (expr->kind == PML_UNARY)
        return may_be_folded(pml_operand(expr, 0));
    if (expr->kind == PML_CONDITIONAL)
        return may_be_folded(pml_operand(expr, 1)) && may_be_folded(pml_operand(expr, 2));
    if (expr->kind != PML_BINARY || pml_among(expr->op, " && || "))
        return expr->kind == PML_CONSTANT;
    unsigned folded = 0;
    pml_each (operand, expr->operands) {
        if (!may_be_folded(operand))
            continue;
        bool may_absorb =
            operand->kind != PML_CONSTANT || (operand->value >= -1 && operand->value <= 1);
        folded += may_absorb && pml_among(expr->op, " * / % & | << >> ") ? 2 : 1;
    }
    return folded >= 2;
}

/* tcc makes no code for an operand that a constant has made dead, and may then drop the rest of the
 * statement too. So no operand of &&, || or a conditional is a constant to it. */
static bool print_unfoldable(Printer *printer, const PmlExpr *expr)
{
    if (printer->audience != PML_FOR_TOOLS || !printer->line.process || !may_be_folded(expr))
        return false;
    print_enclosed(printer, "((", expr, false, ") ^ _pid ^ _pid)");
    return true;
}

static void print_operand(Printer *printer, const PmlExpr *expr, int needed, bool as_truth)
{
    if (as_truth && needed <= PML_BINDS_UNARY && print_unfoldable(printer, expr))
        return;
    int binding = expr->kind == PML_BINARY ? pml_binding(expr->op)
                  : expr->kind == PML_UNARY || (expr->kind == PML_CONSTANT && expr->value < 0)
                      ? PML_BINDS_UNARY
                      : G_MAXINT;
    print_enclosed(printer, binding < needed ? "(" : "", expr, as_truth,
                   binding < needed ? ")" : "");
}

void pml_print_list(Printer *printer, const PmlExprs *exprs, unsigned first)
{
    for (unsigned i = first; i < exprs->count; i++)
        print_enclosed(printer, i > first ? ", " : "", exprs->at[i], false, "");
}

static void print_constant(Printer *printer, const PmlExpr *expr)
{
    if (expr->constant)
        put(printer, pml_printed(printer, expr->constant->token->text));
    else if (expr->value == G_MININT32)
        put(printer, "(-2147483647 - 1)");
    else if (expr->first == expr->last &&
             (expr->value == 1 ? pml_among(expr->first->text, " true skip ")
                               : !expr->value && pml_is(expr->first, "false")))
        put(printer, expr->first->text);
    else
        g_string_append_printf(printer->text, "%d", expr->value);
}

static void print_element(Printer *printer, const PmlExpr *expr)
{
    put(printer, pml_printed(printer, expr->variable));
    if (!pml_index(expr) || !expr->variable->length)
        return;
    const PmlVariable *indices =
        expr->kind == PML_REMOTE ? pml_indices_for(printer->plain, expr->variable) : NULL;
    if (indices)
        g_string_append_printf(printer->text, "[%s", pml_printed(printer, indices));
    print_enclosed(printer, "[", pml_index(expr), false, indices ? "]]" : "]");
}

static void print_process(Printer *printer, const PmlExpr *expr, const char *sign)
{
    put(printer, pml_printed(printer, expr->process->name));
    if (pml_pid(expr))
        print_enclosed(printer, "[", pml_pid(expr), false, "]");
    put(printer, sign);
}

static void print_at(Printer *printer, const PmlExpr *expr)
{
    g_autofree char *reference = g_strjoin("@", expr->process->name, expr->op, NULL);
    const GPtrArray *labels = g_hash_table_lookup(printer->places, reference);
    put(printer, labels->len > 1 ? "(" : "");
    for (guint i = 0; i < labels->len; i++) {
        put(printer, i ? " || " : "");
        print_process(printer, expr, "@");
        put(printer, pml_printed(printer, labels->pdata[i]));
    }
    put(printer, labels->len > 1 ? ")" : "");
}

/* pan and SPIN's replay disagree on whether a rendezvous channel is full. */
static void print_function(Printer *printer, const PmlExpr *expr)
{
    const PmlChannel *channel = pml_known_channel(pml_operand(expr, 0));
    bool has_no_room = channel && !channel->capacity;
    put(printer, has_no_room && pml_is_op(expr, "full")    ? "nempty"
                 : has_no_room && pml_is_op(expr, "nfull") ? "empty"
                                                           : expr->op);
    /* The replay adds to the pid. */
    put(printer, "(");
    print_operand(printer, pml_operand(expr, 0),
                  pml_is_op(expr, "get_priority") ? PML_BINDS_UNARY : 0, false);
    put(printer, ")");
}

/* In pan the value of a poll can be above 1, and its C lacks parentheses. */
static void print_poll(Printer *printer, const PmlExpr *expr, bool as_truth)
{
    print_enclosed(printer, as_truth ? "" : "(", pml_operand(expr, 0), false, expr->op);
    put(printer, "[");
    pml_print_list(printer, &expr->operands, 1);
    put(printer, as_truth ? "]" : "] -> 1 : 0)");
}

static void print_run(Printer *printer, const PmlExpr *expr)
{
    g_string_append_printf(printer->text, "run %s(", pml_printed(printer, expr->process->name));
    pml_print_list(printer, &expr->operands, 0);
    put(printer, ")");
    if (expr->value)
        g_string_append_printf(printer->text, " priority %d", expr->value);
}

static void print_binary(Printer *printer, const PmlExpr *expr)
{
    int binding = pml_binding(expr->op);
    bool as_truth = pml_among(expr->op, " && || ");
    print_operand(printer, pml_operand(expr, 0), binding, as_truth);
    g_string_append_printf(printer->text, " %s ", expr->op);
    print_operand(printer, pml_operand(expr, 1), binding + 1, as_truth);
}

void pml_print_expression(Printer *printer, const PmlExpr *expr, bool as_truth)
{
    switch (expr->kind) {
    case PML_CONSTANT:
        print_constant(printer, expr);
        break;
    case PML_FIELD:
        print_enclosed(printer, "", pml_operand(expr, 0), false, ".");
        print_element(printer, expr);
        break;
    case PML_VARIABLE:
        print_element(printer, expr);
        break;
    case PML_BUILT_IN:
        put(printer,
            printer->discounts_claim && pml_is_op(expr, "_nr_pr") ? "(_nr_pr - 1)" : expr->op);
        break;
    case PML_UNARY:
        put(printer, expr->op);
        print_operand(printer, pml_operand(expr, 0), PML_BINDS_UNARY + 1, *expr->op == '!');
        break;
    case PML_BINARY:
        print_binary(printer, expr);
        break;
    case PML_CONDITIONAL:
        put(printer, "(");
        print_operand(printer, pml_operand(expr, 0), 0, true);
        print_enclosed(printer, " -> ", pml_operand(expr, 1), false, " : ");
        print_enclosed(printer, "", pml_operand(expr, 2), false, ")");
        break;
    case PML_FUNCTION:
        print_function(printer, expr);
        break;
    case PML_POLL:
        print_poll(printer, expr, as_truth);
        break;
    case PML_RUN:
        print_run(printer, expr);
        break;
    case PML_AT:
        print_at(printer, expr);
        break;
    case PML_REMOTE:
        print_process(printer, expr, ":");
        print_element(printer, expr);
        break;
    case PML_C_EXPRESSION:
        g_string_append_printf(printer->text, "c_expr %s", expr->op);
        break;
    }
}
