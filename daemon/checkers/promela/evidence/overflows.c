#include "checkers/promela/evidence/overflows.h"

#include "promela/analysis/values.h"
#include "promela/text/operator.h"

#define CUT_MARK "Error: value ("

void overflow_read(const char *line, Overflow *overflow)
{
    const char *cut = strstr(line, CUT_MARK), *arrow = cut ? strstr(cut, "->") : NULL;
    if (!arrow)
        return;
    overflow->wanted = g_ascii_strtoll(cut + strlen(CUT_MARK), NULL, 10);
    overflow->kept = (int)g_ascii_strtoll(arrow + 2, NULL, 10);
}

/* spin says nothing when an int wraps. */
static void watch_int(View view, const PmlStmt *stmt, Overflow *overflow)
{
    const PmlExpr *target = pml_operand(stmt, 0);
    const PmlExpr *value = *stmt->op == '=' ? pml_operand(stmt, 1) : NULL;
    if (!pml_type(target) || pml_type(target)->base != PML_INT ||
        (value && (value->kind != PML_BINARY || !pml_among(value->op, " + - * "))))
        return;
    int left, right = 1;
    if (view_evaluate(view, value ? pml_operand(value, 0) : target, &left) &&
        (!value || view_evaluate(view, pml_operand(value, 1), &right)) &&
        pml_apply(value ? value->op : stmt->op + 1, left, right, &overflow->wanted))
        overflow->kept = (int)overflow->wanted;
}

void overflows_note(GArray *overflows, View view, const PmlStmt *stmt, Overflow told)
{
    told.stmt = stmt;
    if (stmt->kind == PML_ASSIGN)
        watch_int(view, stmt, &told);
    if (told.wanted == told.kept)
        return;
    for (guint i = 0; i < overflows->len; i++)
        if (g_array_index(overflows, Overflow, i).stmt == stmt)
            g_array_remove_index(overflows, i);
    g_array_append_val(overflows, told);
}
