/* Copies statements, and spells out those that SPIN would misread. */
#include "promela/plain/rewriter.h"

#include "promela/analysis/effects.h"

PmlStmt *pml_made(Rewriter *rewriter, const PmlStmt *origin, PmlStmtKind kind, const char *op, ...)
{
    PmlStmt *stmt = pml_new(rewriter->source, PmlStmt, .kind = kind, .op = op,
                            .first = origin->first, .last = origin->last);
    va_list operands;
    va_start(operands, op);
    for (PmlExpr *operand; (operand = va_arg(operands, PmlExpr *));)
        pml_push(rewriter->source, stmt->operands, operand);
    va_end(operands);
    return stmt;
}

PmlStmt *pml_made_skip(Rewriter *rewriter, const PmlStmt *origin)
{
    PmlStmt *skip = pml_made(rewriter, origin, PML_CONDITION, NULL,
                             pml_number_new(rewriter->source, 1, origin->first), NULL);
    skip->aside = true;
    return skip;
}

PmlSequence *pml_made_branch(Rewriter *rewriter, PmlStmt *stmt)
{
    PmlSequence *branch = pml_new(rewriter->source, PmlSequence, 0);
    pml_push(rewriter->source, stmt->branches, branch);
    return branch;
}

PmlExpr *pml_made_binary(Rewriter *rewriter, PmlExpr *left, const char *op, PmlExpr *right)
{
    return pml_expr_new(rewriter->source, PML_BINARY, op, left->first, left->last, left, right,
                        NULL);
}

static PmlExpr *with_number(Rewriter *rewriter, PmlExpr *left, const char *op, gint64 number)
{
    return pml_made_binary(rewriter, left, op,
                           pml_number_new(rewriter->source, (int)number, left->first));
}

PmlExpr *pml_cut_to(Rewriter *rewriter, PmlExpr *value, PmlRange range)
{
    if (pml_range_covers(range, pml_range(value)))
        return value;
    value = range.low ? with_number(rewriter, value, "+", -range.low) : value;
    value = with_number(rewriter, value, "&", range.high - range.low);
    return range.low ? with_number(rewriter, value, "-", -range.low) : value;
}

PmlVariable *pml_own_variable(Rewriter *rewriter, const char *name, PmlType type)
{
    PmlVariable *variable = pml_new(rewriter->source, PmlVariable, .name = name, .type = type,
                                    .owner = rewriter->process, .late = true, .written = true);
    pml_push(rewriter->source, rewriter->process->variables, variable);
    return variable;
}

PmlExpr *pml_temporary(Rewriter *rewriter, const PmlStmt *origin, unsigned number)
{
    while (rewriter->temporaries.count <= number)
        pml_push(
            rewriter->source, rewriter->temporaries,
            pml_own_variable(rewriter, "temporary", (PmlType){PML_INT, "int", 32, NULL, NULL}));
    return pml_reference_new(rewriter->source, rewriter->temporaries.at[number], origin->first);
}

PmlSequence *pml_emit_step(Rewriter *rewriter, const PmlStmt *origin, PmlStmtKind kind,
                           PmlSequence *into)
{
    PmlStmt *step = pml_made(rewriter, origin, kind, NULL, NULL);
    pml_push(rewriter->source, *into, step);
    return pml_made_branch(rewriter, step);
}

void pml_emit_part(Rewriter *rewriter, const PmlStmt *origin, PmlExpr *target, PmlExpr *value,
                   PmlSequence *into)
{
    PmlStmt *stmt = pml_made(rewriter, origin, PML_ASSIGN, "=", target, value, NULL);
    stmt->aside = into->count > 0;
    pml_emit(rewriter, stmt, into);
}

/* pan keeps an array of bits in bytes. */
static void cut_to_bit(Rewriter *rewriter, PmlStmt *stmt)
{
    PmlExpr *target = pml_operand(stmt, 0);
    if (!pml_is_reference(target) || target->variable->type.base != PML_BIT ||
        !target->variable->length)
        return;
    PmlExpr *value = *stmt->op == '='
                         ? pml_operand(stmt, 1)
                         : pml_made_binary(rewriter, target, "+",
                                           pml_number_new(rewriter->source, 1, stmt->first));
    stmt->op = "=";
    stmt->operands = pml_made(rewriter, stmt, PML_ASSIGN, "=", target,
                              pml_cut_to(rewriter, value, PML_ONE_BIT), NULL)
                         ->operands;
}

/* pan -A would also silence the claim's assertions and the check of array bounds. */
static void silence(Rewriter *rewriter, PmlStmt *stmt)
{
    PmlExpr *condition = pml_operand(stmt, 0),
            *one = pml_number_new(rewriter->source, 1, stmt->first);
    bool starts_process = pml_find_expr(condition, pml_is_run, NULL);
    condition = starts_process ? pml_made_binary(rewriter, condition, "||", one)
                               : pml_made_binary(rewriter, one, "||", condition);
    stmt->operands = pml_made(rewriter, stmt, PML_ASSERT, NULL, condition, NULL)->operands;
}

static bool looks_global(const PmlExpr *expr)
{
    if (pml_is_reference(expr))
        return !pml_root(expr)->owner;
    for (unsigned i = 0; expr->kind != PML_RUN && i < expr->operands.count; i++)
        if (looks_global(pml_operand(expr, i)))
            return true;
    return false;
}

static bool passes_for_local(const PmlStmt *stmt)
{
    bool hides = false;
    pml_each (operand, stmt->operands) {
        if (looks_global(operand))
            return false;
        hides |= pml_hides_shared(operand);
    }
    return hides;
}

/* SPIN merges and reduces no atomic sequence that touches a global. */
static void emit_as_global(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into)
{
    PmlSource *source = rewriter->source;
    if (!rewriter->shared)
        rewriter->shared = pml_new(source, PmlVariable, .name = "shared_step",
                                   .type = {PML_BYTE, "byte", 8, NULL, NULL});
    PmlSequence *body = pml_emit_step(rewriter, stmt, PML_ATOMIC, into);
    pml_push(source, *body, stmt);
    pml_emit_part(rewriter, stmt, pml_reference_new(source, rewriter->shared, stmt->first),
                  pml_number_new(source, 0, stmt->first), body);
}

static bool looks_into_channel(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    return expr->kind == PML_POLL || pml_is_op(expr, "len");
}

/* To undo an assignment or a send, pan works out its index again, and it undoes set_priority even
 * where no process had that pid. It undoes a d_step from a copy. */
static bool is_undone_wrongly(const Rewriter *rewriter, const PmlStmt *stmt)
{
    if (!stmt->operands.count || pml_find_among(&stmt->operands, pml_is_run, NULL))
        return false;
    const PmlExpr *target = pml_operand(stmt, 0);
    switch (stmt->kind) {
    case PML_ASSIGN:
        return pml_is_reference(target) &&
               pml_find_in_indices(target, pml_may_overlap, (void *)target);
    case PML_SEND: {
        const PmlChannel *channel = pml_known_channel(target);
        return (channel ? channel->capacity : !rewriter->rendezvous) &&
               pml_find_expr(target, looks_into_channel, NULL);
    }
    case PML_SET_PRIORITY:
        return !pml_is_op(target, "_pid");
    default:
        return false;
    }
}

/* SPIN refuses to assign to `a[a[0]]`, but not to `a[a[0] + 0]`. */
static PmlExpr *with_computed_indices(Rewriter *rewriter, const PmlExpr *reference)
{
    PmlExpr *copy =
        pml_new(rewriter->source, PmlExpr, .kind = reference->kind, .variable = reference->variable,
                .first = reference->first, .last = reference->last);
    PmlExpr *index = pml_index(reference);
    if (reference->kind == PML_FIELD)
        pml_push(rewriter->source, copy->operands,
                 with_computed_indices(rewriter, pml_operand(reference, 0)));
    if (index)
        pml_push(rewriter->source, copy->operands,
                 pml_is_reference(index) ? with_number(rewriter, index, "+", 0) : index);
    return copy;
}

static bool has_index(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    return pml_is_reference(expr) && pml_index(expr);
}

static void compute_indices(Rewriter *rewriter, PmlStmt *stmt)
{
    PmlExpr *target = pml_operand(stmt, 0);
    if (pml_is_reference(target) && pml_find_in_indices(target, has_index, NULL))
        stmt->operands =
            pml_made(rewriter, stmt, PML_ASSIGN, NULL, with_computed_indices(rewriter, target),
                     stmt->operands.count > 1 ? pml_operand(stmt, 1) : NULL, NULL)
                ->operands;
}

static bool passes_process_count(const PmlStmt *stmt)
{
    const PmlExpr *last = stmt->operands.count ? pml_operand(stmt, stmt->operands.count - 1) : NULL;
    return last && last->kind == PML_RUN && pml_find_expr(last, pml_is_process_count, NULL);
}

/* SPIN's replay counts the new process before it works out the arguments. */
static void emit_arguments_first(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into)
{
    PmlSource *source = rewriter->source;
    PmlSequence *body = pml_emit_step(rewriter, stmt, PML_ATOMIC, into);
    bool assigns = stmt->operands.count > 1;
    const PmlExpr *run = pml_operand(stmt, assigns);
    PmlExpr *copy = memcpy(pml_allocate(source, sizeof *run), run, sizeof *run);
    copy->operands = (PmlExprs){0};
    unsigned taken = 0;
    pml_each (argument, run->operands) {
        bool counts = pml_find_expr(argument, pml_is_process_count, NULL) &&
                      !(pml_type(argument) && pml_type(argument)->record);
        PmlExpr *value = counts ? pml_temporary(rewriter, stmt, taken++) : argument;
        if (counts)
            pml_emit_part(rewriter, stmt, value, argument, body);
        pml_push(source, copy->operands, value);
    }
    PmlStmt *start = pml_made(rewriter, stmt, stmt->kind, stmt->op,
                              assigns ? pml_operand(stmt, 0) : copy, assigns ? copy : NULL, NULL);
    start->aside = taken > 0;
    pml_push(source, *body, start);
    while (taken)
        pml_emit_part(rewriter, stmt, pml_temporary(rewriter, stmt, --taken),
                      pml_number_new(source, 0, stmt->first), body);
}

void pml_emit(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into)
{
    const PmlPurpose *purpose = rewriter->purpose;
    bool in_model = rewriter->process->kind < PML_NEVER;
    if (stmt->kind == PML_ASSIGN) {
        cut_to_bit(rewriter, stmt);
        compute_indices(rewriter, stmt);
    }
    if (stmt->kind == PML_ASSERT && in_model && !purpose->keeps_assertions)
        silence(rewriter, stmt);
    /* SPIN drops the second of two skips. */
    if (stmt->kind == PML_CONDITION && in_model && purpose->every_step &&
        pml_operand(stmt, 0)->kind == PML_CONSTANT && pml_operand(stmt, 0)->value == 1)
        stmt->operands =
            pml_made(rewriter, stmt, PML_CONDITION, NULL,
                     pml_made_binary(rewriter, pml_operand(stmt, 0), "||", pml_operand(stmt, 0)),
                     NULL)
                ->operands;
    if (in_model && is_undone_wrongly(rewriter, stmt))
        into = pml_emit_step(rewriter, stmt, PML_D_STEP, into);
    if (in_model && stmt->kind == PML_SEND)
        pml_emit_send(rewriter, stmt, into);
    else if (in_model && stmt->kind == PML_RECEIVE)
        pml_emit_receive(rewriter, stmt, into);
    else if (stmt->kind <= PML_ASSIGN && passes_process_count(stmt))
        emit_arguments_first(rewriter, stmt, into);
    else if (in_model && !purpose->every_step && passes_for_local(stmt))
        emit_as_global(rewriter, stmt, into);
    else
        pml_push(rewriter->source, *into, stmt);
}

static void copy_compound(Rewriter *rewriter, const PmlStmt *stmt, PmlSequence *into)
{
    PmlStmt *copy = pml_made(rewriter, stmt, stmt->kind, NULL, NULL);
    pml_each (branch, stmt->branches) {
        bool braced = stmt->kind == PML_UNLESS && branch->at[0]->kind == PML_BLOCK &&
                      !branch->at[0]->labels.count;
        pml_copy_sequence(rewriter, braced ? pml_branch(branch->at[0], 0) : branch,
                          pml_made_branch(rewriter, copy));
    }
    /* To SPIN a `{` is a place of its own, which a loop just inside it does not come back to. */
    const PmlSequence *body = pml_branch(copy, 0);
    if (stmt->kind == PML_BLOCK && (stmt->labels.count || body->at[0]->labels.count))
        pml_each (inner, *body)
            pml_push(rewriter->source, *into, inner);
    else
        pml_push(rewriter->source, *into, copy);
}

static void copy_statement(Rewriter *rewriter, const PmlStmt *stmt, PmlSequence *into)
{
    if (stmt->kind == PML_FOR || stmt->kind == PML_FOR_CHANNEL) {
        pml_emit_for(rewriter, stmt, into);
        return;
    }
    unsigned start = into->count;
    if (stmt->kind == PML_SELECT) {
        pml_emit_select(rewriter, stmt, into);
    } else if (stmt->kind == PML_DECLARE) {
        pml_emit_declaration(rewriter, stmt, into);
    } else if (pml_is_compound(stmt)) {
        copy_compound(rewriter, stmt, into);
    } else {
        PmlStmt *copy = pml_made(rewriter, stmt, stmt->kind, stmt->op, NULL);
        copy->operands = stmt->operands;
        if (stmt->kind == PML_GOTO)
            copy->target = pml_copy_label(rewriter, stmt->target);
        pml_emit(rewriter, copy, into);
    }
    pml_each (label, stmt->labels)
        pml_push(rewriter->source, into->at[start]->labels, pml_copy_label(rewriter, label));
}

void pml_copy_sequence(Rewriter *rewriter, const PmlSequence *from, PmlSequence *into)
{
    pml_each (stmt, *from)
        if (!rewriter->source->halted || !into->count)
            copy_statement(rewriter, stmt, into);
}
