/* Sends and receives. */
#include "promela/plain/rewriter.h"

#include "promela/analysis/effects.h"

#define MOST_FIELDS_COMPARED 32
#define MOST_CHANNELS_COMPARED 64

/* The values that each field can have, in any channel with so many fields. */
static const PmlRange *any_message(Rewriter *rewriter, unsigned count)
{
    PmlRange *ranges = g_hash_table_lookup(rewriter->messages, GUINT_TO_POINTER(count));
    if (ranges)
        return ranges;
    ranges = pml_allocate(rewriter->source, count * sizeof *ranges);
    pml_each (channel, rewriter->model->channels)
        for (unsigned i = 0; channel->scalars.count == count && i < count; i++) {
            PmlRange range = pml_type_range(channel->scalars.at[i]);
            ranges[i] = (PmlRange){MIN(ranges[i].low, range.low), MAX(ranges[i].high, range.high)};
        }
    g_hash_table_insert(rewriter->messages, GUINT_TO_POINTER(count), ranges);
    return ranges;
}

/* Of the field at `position`, in a transfer of `count` fields. */
static PmlRange field_range(Rewriter *rewriter, const PmlStmt *stmt, gint64 position, gint64 count)
{
    const PmlChannel *channel = pml_known_channel(pml_operand(stmt, 0));
    if (channel)
        return position < channel->scalars.count ? pml_type_range(channel->scalars.at[position])
                                                 : (PmlRange){0, 0};
    return count <= G_MAXINT16 ? any_message(rewriter, count)[position] : (PmlRange){0, 0};
}

/* The condition that `channel` is one of the global channels of one bit, or NULL. */
static PmlExpr *is_bit_channel(Rewriter *rewriter, PmlExpr *channel)
{
    PmlSource *source = rewriter->source;
    PmlExpr *condition = NULL;
    pml_each (variable, rewriter->bit_channels)
        for (int i = 0; i < MAX(variable->length, 1); i++) {
            PmlExpr *other = pml_reference_new(source, variable, channel->first);
            if (variable->length)
                pml_push(source, other->operands, pml_number_new(source, i, channel->first));
            PmlExpr *same = pml_made_binary(rewriter, channel, "==", other);
            condition = condition ? pml_made_binary(rewriter, condition, "||", same) : same;
        }
    return condition;
}

void pml_note_channel(Rewriter *rewriter, PmlVariable *global)
{
    if (pml_carries_one_bit(global->channel) && !global->written &&
        (rewriter->bit_channel_count += MAX(global->length, 1)) <= MOST_CHANNELS_COMPARED)
        pml_push(rewriter->source, rewriter->bit_channels, global);
}

/* pan keeps a message of one bit in a byte. */
static PmlExpr *cut_only_field(Rewriter *rewriter, const PmlStmt *send)
{
    PmlExpr *channel = pml_operand(send, 0), *value = pml_operand(send, 1),
            *bit = pml_cut_to(rewriter, value, PML_ONE_BIT);
    if (bit == value || field_range(rewriter, send, 0, 1).high == 1)
        return bit;
    PmlExpr *condition = pml_known_channel(channel) ? NULL : is_bit_channel(rewriter, channel);
    return condition ? pml_expr_new(rewriter->source, PML_CONDITIONAL, NULL, value->first,
                                    value->last, condition, bit, value, NULL)
                     : value;
}

/* pan finds the place of a sorted message before it cuts the fields to their types. */
void pml_emit_send(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into)
{
    PmlExprs fields = {0};
    pml_push(rewriter->source, fields, pml_operand(stmt, 0));
    gint64 count = pml_count_scalars(stmt->operands.at + 1, stmt->operands.count - 1), position = 0;
    for (unsigned i = 1; i < stmt->operands.count;
         position += pml_count_scalars(stmt->operands.at + i++, 1)) {
        PmlExpr *value = pml_operand(stmt, i);
        bool is_number = !pml_type(value) || pml_type(value)->base < PML_MTYPE;
        PmlRange range = field_range(rewriter, stmt, position, count);
        if (is_number && count == 1)
            value = cut_only_field(rewriter, stmt);
        if (is_number && stmt->op[1] && range.high)
            value = pml_cut_to(rewriter, value, range);
        pml_push(rewriter->source, fields, value);
    }
    stmt->operands = fields;
    pml_push(rewriter->source, *into, stmt);
}

/* Whether the target at `position` also stands somewhere else in the receive. */
static bool is_entangled(const PmlStmt *stmt, unsigned position)
{
    PmlExpr *target = pml_operand(stmt, position);
    if (stmt->operands.count > MOST_FIELDS_COMPARED ||
        pml_find_in_indices(target, pml_may_overlap, target))
        return true;
    for (unsigned i = 0; i < stmt->operands.count; i++)
        if (i != position && pml_find_reference(pml_operand(stmt, i), pml_may_overlap, target))
            return true;
    return false;
}

/* Receives into temporaries, and assigns those. A whole structure stays in place. */
static void receive_in_parts(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into)
{
    PmlExprs fields = stmt->operands;
    stmt->operands = (PmlExprs){0};
    pml_push(rewriter->source, *into, stmt);
    unsigned taken = 0;
    for (unsigned i = 0; i < fields.count; i++) {
        PmlExpr *field = fields.at[i];
        bool through = i && pml_is_reference(field) && !field->variable->type.record;
        PmlExpr *temporary = through ? pml_temporary(rewriter, stmt, taken++) : NULL;
        pml_push(rewriter->source, stmt->operands, through ? temporary : field);
        if (through)
            pml_emit_part(rewriter, stmt, field, temporary, into);
    }
    while (taken)
        pml_emit_part(rewriter, stmt, pml_temporary(rewriter, stmt, --taken),
                      pml_number_new(rewriter->source, 0, stmt->first), into);
}

/* pan undoes a receive by sending back what its targets hold by then, and works out the channel,
 * each index and each eval() again. It undoes a d_step from a copy. Going forward it names the
 * channel anew for each field, and keeps an array of bits in bytes. */
void pml_emit_receive(Rewriter *rewriter, PmlStmt *stmt, PmlSequence *into)
{
    gint64 count = pml_count_scalars(stmt->operands.at + 1, stmt->operands.count - 1), position = 0;
    bool undoes_wrongly = false, goes_wrongly = false;
    for (unsigned i = 1; i < stmt->operands.count;
         position += pml_count_scalars(stmt->operands.at + i++, 1)) {
        PmlExpr *target = pml_operand(stmt, i);
        if (!pml_is_reference(target))
            continue;
        const PmlVariable *variable = target->variable;
        bool narrow = !variable->type.record &&
                      !pml_range_covers(pml_type_range(&variable->type),
                                        field_range(rewriter, stmt, position, count));
        undoes_wrongly |= narrow || is_entangled(stmt, i);
        goes_wrongly |= (narrow && variable->type.base == PML_BIT && variable->length) ||
                        pml_find_reference(pml_operand(stmt, 0), pml_may_overlap, target);
    }
    if (undoes_wrongly)
        into = pml_emit_step(rewriter, stmt, PML_D_STEP, into);
    if (goes_wrongly)
        receive_in_parts(rewriter, stmt, into);
    else
        pml_push(rewriter->source, *into, stmt);
}
