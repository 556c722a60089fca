#include "promela/tree.h"

PmlExpr *pml_expr_new(PmlSource *source, PmlExprKind kind, const char *op, const PmlToken *first,
                      const PmlToken *last, ...)
{
    PmlExpr *expr = pml_new(source, PmlExpr, .kind = kind, .op = op, .first = first, .last = last);
    va_list operands;
    va_start(operands, last);
    for (PmlExpr *operand; (operand = va_arg(operands, PmlExpr *));)
        pml_push(source, expr->operands, operand);
    va_end(operands);
    return expr;
}

PmlExpr *pml_number_new(PmlSource *source, int value, const PmlToken *token)
{
    return pml_new(source, PmlExpr, .kind = PML_CONSTANT, .value = value, .first = token,
                   .last = token);
}

PmlExpr *pml_reference_new(PmlSource *source, PmlVariable *variable, const PmlToken *token)
{
    return pml_new(source, PmlExpr, .kind = PML_VARIABLE, .variable = variable, .first = token,
                   .last = token);
}

bool pml_is_reference(const PmlExpr *expr)
{
    return expr->kind == PML_VARIABLE || expr->kind == PML_FIELD;
}

bool pml_is_op(const PmlExpr *expr, const char *name)
{
    return (expr->kind == PML_BUILT_IN || expr->kind == PML_FUNCTION) &&
           strcmp(expr->op, name) == 0;
}

bool pml_is_probe(const PmlExpr *expr)
{
    return expr->kind == PML_FUNCTION && pml_among(expr->op, " empty nempty full nfull ");
}

bool pml_is_compound(const PmlStmt *stmt)
{
    return stmt->branches.count > 0;
}

bool pml_is_choice(const PmlStmt *stmt)
{
    return stmt->kind == PML_IF || stmt->kind == PML_DO;
}

PmlExpr *pml_index(const PmlExpr *expr)
{
    unsigned position = expr->kind == PML_REMOTE ? (unsigned)expr->value : expr->kind == PML_FIELD;
    return position < expr->operands.count ? pml_operand(expr, position) : NULL;
}

PmlExpr *pml_pid(const PmlExpr *expr)
{
    bool has_pid = expr->kind == PML_AT ? expr->operands.count > 0 : expr->value;
    return has_pid ? pml_operand(expr, 0) : NULL;
}

PmlVariable *pml_root(const PmlExpr *reference)
{
    while (reference->kind == PML_FIELD)
        reference = pml_operand(reference, 0);
    return reference->variable;
}

const PmlLabel *pml_find_label(const PmlLabels *labels, const char *prefix)
{
    pml_each (label, *labels)
        if (g_str_has_prefix(label->name, prefix))
            return label;
    return NULL;
}

bool pml_is_run(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    return expr->kind == PML_RUN;
}

bool pml_is_process_count(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    return pml_is_op(expr, "_nr_pr");
}

const PmlExpr *pml_find_expr(const PmlExpr *expr, PmlExprTest *test, void *data)
{
    return test(expr, data) ? expr : pml_find_among(&expr->operands, test, data);
}

const PmlExpr *pml_find_among(const PmlExprs *exprs, PmlExprTest *test, void *data)
{
    const PmlExpr *found = NULL;
    pml_each (expr, *exprs)
        if ((found = pml_find_expr(expr, test, data)))
            break;
    return found;
}

const PmlStmt *pml_find_stmt(const PmlSequence *sequence, PmlStmtTest *test, void *data)
{
    pml_each (stmt, *sequence) {
        const PmlStmt *found = test(stmt, data) ? stmt : NULL;
        for (unsigned i = 0; !found && i < stmt->branches.count; i++)
            found = pml_find_stmt(pml_branch(stmt, i), test, data);
        if (found)
            return found;
    }
    return NULL;
}

typedef struct {
    PmlExprTest *test;
    void *data;
} Question;

static bool has_operand(const PmlStmt *stmt, void *data)
{
    const Question *question = data;
    return pml_find_among(&stmt->operands, question->test, question->data);
}

bool pml_process_has(const PmlProcess *process, PmlExprTest *test, void *data)
{
    pml_each (variable, process->variables)
        if (pml_find_among(&variable->initial, test, data))
            return true;
    return (process->provided && pml_find_expr(process->provided, test, data)) ||
           pml_find_stmt(&process->body, has_operand, &(Question){test, data});
}
