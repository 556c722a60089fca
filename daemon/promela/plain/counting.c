/* Spells out `for`, `select`, and declarations that are statements. */
#include "promela/plain/rewriter.h"

#include "promela/analysis/values.h"

#define MOST_OPTIONS 33    /* of a select that becomes an `if`, as in SPIN */
#define MOST_ASSIGNMENTS 8 /* that fill an array without a loop */

static PmlExpr *number(const Rewriter *rewriter, const PmlStmt *origin, int value)
{
    return pml_number_new(rewriter->source, value, origin->first);
}

static void emit_aside(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into)
{
    stmt->aside = true;
    pml_emit(rewriter, stmt, into);
}

/* Appends `do :: condition :: else -> break od`, and returns its first option. */
static PmlSequence *emit_loop(Rewriter *rewriter, const PmlStmt *origin, PmlExpr *condition,
                              PmlSequence *into)
{
    PmlStmt *loop = pml_made(rewriter, origin, PML_DO, NULL, NULL);
    PmlSequence *round = pml_made_branch(rewriter, loop), *end = pml_made_branch(rewriter, loop);
    emit_aside(rewriter, pml_made(rewriter, origin, PML_CONDITION, NULL, condition, NULL), round);
    emit_aside(rewriter, pml_made(rewriter, origin, PML_ELSE, NULL, NULL), end);
    emit_aside(rewriter, pml_made(rewriter, origin, PML_BREAK, NULL, NULL), end);
    pml_push(rewriter->source, *into, loop);
    return round;
}

/* A `goto` starts the loop afresh, where SPIN would go on with the old count. As in SPIN, a process
 * is at the label before each round too. */
static void label_loop(Rewriter *rewriter, const PmlStmt *origin, PmlStmt *start, PmlStmt *loop)
{
    pml_each (original, origin->labels) {
        PmlLabel *label = pml_copy_label(rewriter, original);
        bool at_start = label->jumped_to || pml_is_watched(rewriter, label);
        if (at_start)
            pml_push(rewriter->source, start->labels, label);
        if (!at_start || pml_has_meaning(rewriter, label))
            pml_push(rewriter->source, loop->labels,
                     at_start ? pml_repeat_label(rewriter, label) : label);
    }
}

void pml_emit_for(Rewriter *rewriter, const PmlStmt *stmt, PmlSequence *into)
{
    PmlSource *source = rewriter->source;
    PmlExpr *counter = pml_operand(stmt, 0), *first = pml_operand(stmt, 1), *condition;
    if (stmt->kind == PML_FOR) {
        condition = pml_made_binary(rewriter, counter, "<=", pml_operand(stmt, 2));
    } else {
        PmlExpr *length =
            pml_expr_new(source, PML_FUNCTION, "len", stmt->first, stmt->last, first, NULL);
        counter = pml_reference_new(
            source,
            pml_own_variable(rewriter, "round", (PmlType){PML_SHORT, "short", 16, NULL, NULL}),
            stmt->first);
        condition = pml_made_binary(rewriter, counter, "<", length);
        first = number(rewriter, stmt, 0);
    }
    unsigned start = into->count;
    pml_emit(rewriter, pml_made(rewriter, stmt, PML_ASSIGN, "=", counter, first, NULL), into);
    PmlSequence *round = emit_loop(rewriter, stmt, condition, into);
    label_loop(rewriter, stmt, into->at[start], into->at[into->count - 1]);
    if (stmt->kind == PML_FOR_CHANNEL) {
        pml_emit(rewriter,
                 pml_made(rewriter, stmt, PML_RECEIVE, "?", pml_operand(stmt, 1),
                          pml_operand(stmt, 0), NULL),
                 round);
        pml_emit(rewriter,
                 pml_made(rewriter, stmt, PML_SEND, "!", pml_operand(stmt, 1), pml_operand(stmt, 0),
                          NULL),
                 round);
    }
    pml_copy_sequence(rewriter, pml_branch(stmt, 0), round);
    pml_emit(rewriter, pml_made(rewriter, stmt, PML_ASSIGN, "++", counter, NULL), round);
}

/* One step, where SPIN often counts upwards through values that others can see. */
void pml_emit_select(Rewriter *rewriter, const PmlStmt *stmt, PmlSequence *into)
{
    PmlExpr *target = pml_operand(stmt, 0);
    int low, high;
    if (pml_constant(pml_operand(stmt, 1), &low) && pml_constant(pml_operand(stmt, 2), &high) &&
        low <= high && (gint64)high - low < MOST_OPTIONS) {
        PmlStmt *choice = pml_made(rewriter, stmt, PML_IF, NULL, NULL);
        for (int i = 0; i <= high - low; i++)
            pml_emit_part(rewriter, stmt, target, number(rewriter, stmt, low + i),
                          pml_made_branch(rewriter, choice));
        pml_push(rewriter->source, *into, choice);
        return;
    }
    PmlExpr *value = pml_temporary(rewriter, stmt, 0);
    PmlSequence *body = pml_emit_step(rewriter, stmt, PML_ATOMIC, into);
    PmlStmt *loop = pml_made(rewriter, stmt, PML_DO, NULL, NULL);
    pml_emit_part(rewriter, stmt, value, pml_operand(stmt, 1), body);
    PmlSequence *end = pml_made_branch(rewriter, loop), *round = pml_made_branch(rewriter, loop);
    pml_push(rewriter->source, *end, pml_made_skip(rewriter, stmt));
    emit_aside(rewriter, pml_made(rewriter, stmt, PML_BREAK, NULL, NULL), end);
    emit_aside(rewriter,
               pml_made(rewriter, stmt, PML_CONDITION, NULL,
                        pml_made_binary(rewriter, value, "<", pml_operand(stmt, 2)), NULL),
               round);
    emit_aside(rewriter, pml_made(rewriter, stmt, PML_ASSIGN, "++", value, NULL), round);
    pml_push(rewriter->source, *body, loop);
    pml_emit_part(rewriter, stmt, target, value, body);
    pml_emit_part(rewriter, stmt, value, number(rewriter, stmt, 0), body);
}

typedef struct {
    Rewriter *rewriter;
    const PmlStmt *origin;
    unsigned loops; /* that are open, each with its temporary */
} Reset;

static void reset_variable(Reset reset, PmlExpr *structure, PmlVariable *variable,
                           PmlSequence *into);

static void reset_element(Reset reset, PmlExpr *structure, PmlVariable *variable, PmlExpr *index,
                          unsigned position, PmlSequence *into)
{
    Rewriter *rewriter = reset.rewriter;
    PmlExpr *element = pml_reference_new(rewriter->source, variable, reset.origin->first);
    element->kind = structure ? PML_FIELD : PML_VARIABLE;
    if (structure)
        pml_push(rewriter->source, element->operands, structure);
    if (index)
        pml_push(rewriter->source, element->operands, index);
    if (variable->type.record) {
        pml_each (field, variable->type.record->fields)
            reset_variable(reset, element, field, into);
        return;
    }
    const PmlExprs *initial = &variable->initial;
    PmlExpr *value = initial->count ? initial->at[MIN(position, initial->count - 1)]
                                    : number(rewriter, reset.origin, 0);
    /* SPIN assigns no bare constant to a channel. */
    if (variable->type.base == PML_CHAN && !initial->count)
        value = pml_made_binary(rewriter, value, "+", value);
    pml_emit_part(rewriter, reset.origin, element, value, into);
}

static void reset_variable(Reset reset, PmlExpr *structure, PmlVariable *variable,
                           PmlSequence *into)
{
    Rewriter *rewriter = reset.rewriter;
    const PmlStmt *origin = reset.origin;
    if (variable->channel || rewriter->source->halted)
        return;
    int length = MAX(variable->length, 1);
    int spelt = length == 1 || pml_variable_scalars(variable) <= MOST_ASSIGNMENTS
                    ? length
                    : MIN((int)variable->initial.count, length);
    for (int i = 0; i < spelt; i++)
        reset_element(reset, structure, variable,
                      variable->length ? number(rewriter, origin, i) : NULL, i, into);
    if (spelt == length)
        return;
    PmlExpr *index = pml_temporary(rewriter, origin, reset.loops++);
    pml_emit_part(rewriter, origin, index, number(rewriter, origin, spelt), into);
    PmlSequence *round =
        emit_loop(rewriter, origin,
                  pml_made_binary(rewriter, index, "<", number(rewriter, origin, length)), into);
    reset_element(reset, structure, variable, index, spelt, round);
    emit_aside(rewriter, pml_made(rewriter, origin, PML_ASSIGN, "++", index, NULL), round);
    pml_emit_part(rewriter, origin, index, number(rewriter, origin, 0), into);
}

/* SPIN would set the first element of an array alone, and no field of a structure. */
void pml_emit_declaration(Rewriter *rewriter, const PmlStmt *stmt, PmlSequence *into)
{
    PmlVariable *variable = pml_operand(stmt, 0)->variable;
    PmlSequence parts = {0};
    reset_variable((Reset){rewriter, stmt, 0}, NULL, variable, &parts);
    if (parts.count > 1)
        *pml_emit_step(rewriter, stmt, PML_D_STEP, into) = parts;
    else
        pml_push(rewriter->source, *into,
                 parts.count ? parts.at[0] : pml_made_skip(rewriter, stmt));
}
