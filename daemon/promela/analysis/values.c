#include "promela/analysis/values.h"

#include "promela/text/operator.h"

static bool evaluate_binary(const PmlExpr *expr, PmlReader *read, void *data, int *value)
{
    int left, right;
    gint64 result;
    if (!pml_evaluate(pml_operand(expr, 0), read, data, &left))
        return false;
    if (strcmp(expr->op, left ? "||" : "&&") == 0)
        right = left;
    else if (!pml_evaluate(pml_operand(expr, 1), read, data, &right))
        return false;
    if (!pml_apply(expr->op, left, right, &result))
        return false;
    *value = (int)result;
    return true;
}

bool pml_evaluate(const PmlExpr *expr, PmlReader *read, void *data, int *value)
{
    switch (expr->kind) {
    case PML_CONSTANT:
        *value = expr->value;
        return true;
    case PML_UNARY:
        if (!pml_evaluate(pml_operand(expr, 0), read, data, value))
            return false;
        *value = (int)pml_apply_unary(*expr->op, *value);
        return true;
    case PML_BINARY:
        return evaluate_binary(expr, read, data, value);
    case PML_CONDITIONAL:
        return pml_evaluate(pml_operand(expr, 0), read, data, value) &&
               pml_evaluate(pml_operand(expr, *value ? 1 : 2), read, data, value);
    default:
        *value = 0;
        return read && read(expr, data, value);
    }
}

bool pml_constant(const PmlExpr *expr, int *value)
{
    return pml_evaluate(expr, NULL, NULL, value);
}

const PmlExpr *pml_initialiser(const PmlVariable *variable, int index)
{
    const PmlExprs *initial = &variable->initial;
    return initial->count ? initial->at[MIN((unsigned)index, initial->count - 1)] : NULL;
}

/* The parser has made a constant of each initial value of a global that can be one. */
static bool read_initially(const PmlExpr *expr, G_GNUC_UNUSED void *data, int *value)
{
    if (!pml_is_reference(expr))
        return pml_is_op(expr, "len");
    const PmlVariable *variable = expr->variable;
    int index = 0;
    if (pml_root(expr)->owner || variable->type.base >= PML_CHAN ||
        (pml_index(expr) && !pml_initial_value(pml_index(expr), &index)) || index < 0 ||
        index >= MAX(variable->length, 1))
        return false;
    const PmlExpr *given = pml_initialiser(variable, index);
    *value = given ? pml_cut(&variable->type, given->value) : 0;
    return !given || given->kind == PML_CONSTANT;
}

bool pml_initial_value(const PmlExpr *expr, int *value)
{
    return pml_evaluate(expr, read_initially, NULL, value);
}

PmlRange pml_type_range(const PmlType *type)
{
    gint64 size = (gint64)1 << type->bits;
    bool has_sign = type->base == PML_SHORT || type->base == PML_INT;
    return has_sign ? (PmlRange){-size / 2, size / 2 - 1} : (PmlRange){0, size - 1};
}

bool pml_range_covers(PmlRange outer, PmlRange inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

PmlRange pml_range(const PmlExpr *expr)
{
    int value;
    if (pml_constant(expr, &value))
        return (PmlRange){value, value};
    if (pml_type(expr))
        return pml_type_range(pml_type(expr));
    bool truth = expr->kind == PML_POLL || expr->kind == PML_AT || pml_is_probe(expr) ||
                 (expr->kind == PML_UNARY && *expr->op == '!') ||
                 (expr->kind == PML_BINARY && pml_is_comparison(expr->op));
    return truth ? (PmlRange){0, 1} : (PmlRange){G_MININT32, G_MAXINT32};
}

int pml_cut(const PmlType *type, int value)
{
    PmlRange range = pml_type_range(type);
    return (int)(((value - range.low) & (range.high - range.low)) + range.low);
}

const PmlType *pml_type(const PmlExpr *expr)
{
    return pml_is_reference(expr) || expr->kind == PML_REMOTE ? &expr->variable->type : NULL;
}

gint64 pml_variable_scalars(const PmlVariable *variable)
{
    const PmlRecord *record = variable->type.record;
    return MIN((record ? record->scalars : 1) * MAX(variable->length, 1), G_MAXINT32);
}

gint64 pml_count_scalars(PmlExpr *const *exprs, unsigned count)
{
    gint64 scalars = 0;
    for (unsigned i = 0; i < count; i++) {
        const PmlType *type =
            pml_type(pml_is_op(exprs[i], "eval") ? pml_operand(exprs[i], 0) : exprs[i]);
        scalars += type && type->record ? type->record->scalars : 1;
    }
    return scalars;
}

const PmlChannel *pml_known_channel(const PmlExpr *reference)
{
    return pml_is_reference(reference) && !reference->variable->written &&
                   !pml_root(reference)->parameter
               ? reference->variable->channel
               : NULL;
}

bool pml_carries_one_bit(const PmlChannel *channel)
{
    return channel && channel->scalars.count == 1 && channel->scalars.at[0]->base == PML_BIT;
}

const PmlMtype *pml_mtype_of(const PmlExpr *expr)
{
    if (expr->kind == PML_CONSTANT)
        return expr->constant ? expr->constant->set : NULL;
    return pml_type(expr) && pml_type(expr)->set && pml_type(expr)->set->name ? pml_type(expr)->set
                                                                              : NULL;
}

const char *pml_mtype_name(const PmlMtype *set, gint64 value)
{
    return set && value > 0 && value <= set->constants.count
               ? set->constants.at[value - 1]->token->text
               : NULL;
}
