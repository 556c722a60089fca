#include "promela/plain/printer.h"

#include "promela/analysis/values.h"
#include "promela/text/format.h"
#include "promela/text/place.h"

#define MOST_INDENTATION 20
#define PLAIN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_./-: "

static void print_sequence(Printer *printer, const PmlSequence *sequence, bool is_option);

static void put(Printer *printer, const char *text)
{
    g_string_append(printer->text, text);
}

static void indent(Printer *printer)
{
    for (unsigned i = 0;
         printer->audience == PML_FOR_PEOPLE && i < MIN(printer->depth, MOST_INDENTATION); i++)
        put(printer, "    ");
}

static void end_line(Printer *printer, const char *ending)
{
    put(printer, ending);
    const PmlStmt *stmt = printer->line.stmt;
    if (printer->audience == PML_FOR_PEOPLE && stmt && !pml_is_compound(stmt) &&
        printer->line.process->kind != PML_NEVER) {
        g_autofree char *where = pml_where(printer->plain->model->source, stmt->first),
                        *ascii = g_str_to_ascii(where, "C");
        g_string_append_printf(printer->text, " /* %s */",
                               g_strcanon(ascii, PLAIN_CHARACTERS, '_'));
    }
    put(printer, "\n");
    /* Embedded C has line breaks of its own. */
    for (const char *at = printer->text->str + printer->line_start; (at = strchr(at, '\n')); at++)
        g_array_append_val(printer->listing->lines, printer->line);
    printer->line_start = printer->text->len;
}

/* After one `;` spin reads on into the next line, and would give the statement that line's number.
 */
static void end_statement(Printer *printer)
{
    end_line(printer, printer->audience == PML_FOR_TOOLS ? ";;" : ";");
}

static void print_type(Printer *printer, const PmlType *type)
{
    put(printer, type->record ? pml_printed(printer, type->record->token->text) : type->name);
    if (type->set && type->set->name)
        g_string_append_printf(printer->text, ":%s", type->set->name);
}

static void print_channel(Printer *printer, const PmlChannel *channel)
{
    /* In a message, spin shows a structure's named mtype with the names of the plain one. */
    bool has_named = false, has_unsigned = false;
    pml_each (type, channel->scalars) {
        has_named |= type->set && type->set->name;
        has_unsigned |= type->base == PML_UNSIGNED;
    }
    bool spelt_out = printer->audience == PML_FOR_TOOLS && has_named && !has_unsigned;
    g_string_append_printf(printer->text, " = [%d] of { ", channel->capacity);
    for (unsigned i = 0; i < (spelt_out ? channel->scalars.count : channel->fields.count); i++) {
        put(printer, i ? ", " : "");
        print_type(printer, spelt_out ? channel->scalars.at[i] : channel->fields.at[i]);
    }
    put(printer, " }");
}

/* pan keeps an array of bits in bytes. */
static void print_initial(Printer *printer, const PmlVariable *variable)
{
    bool listed = variable->initial.count > 1,
         of_bits = variable->type.base == PML_BIT && variable->length;
    put(printer, listed ? " = { " : " = ");
    for (unsigned i = 0; i < variable->initial.count; i++) {
        const PmlExpr *value = variable->initial.at[i];
        put(printer, i ? ", " : "");
        if (value->kind == PML_CONSTANT && (of_bits || (listed && value->value < 0))) {
            g_string_append_printf(printer->text, "%u",
                                   of_bits ? value->value & 1U : (unsigned)value->value);
            continue;
        }
        put(printer, of_bits ? "1 & (" : "");
        pml_print_expression(printer, value, false);
        put(printer, of_bits ? ")" : "");
    }
    put(printer, listed ? " }" : "");
}

static void print_variable(Printer *printer, const PmlVariable *variable)
{
    print_type(printer, &variable->type);
    g_string_append_printf(printer->text, " %s", pml_printed(printer, variable));
    if (variable->type.base == PML_UNSIGNED)
        g_string_append_printf(printer->text, " : %d", variable->type.bits);
    if (variable->length)
        g_string_append_printf(printer->text, "[%d]", variable->length);
    if (variable->channel)
        print_channel(printer, variable->channel);
    else if (variable->initial.count && !variable->late)
        print_initial(printer, variable);
}

static void print_declaration(Printer *printer, const PmlVariable *variable)
{
    printer->line.token = variable->token;
    indent(printer);
    print_variable(printer, variable);
    end_line(printer, ";");
}

static void print_printf(Printer *printer, const PmlStmt *stmt)
{
    put(printer, "printf(");
    if (printer->audience == PML_FOR_PEOPLE) {
        put(printer, stmt->op);
    } else {
        g_autofree char *format = pml_format_of(stmt->op);
        const char *at = format;
        g_string_append_printf(printer->text, "\"%c%u", PML_PRINT_MARK,
                               printer->listing->lines->len + 1);
        for (unsigned i = 0; i < stmt->operands.count; i++)
            put(printer,
                pml_next_conversion(&at, NULL) == 'e' && !pml_mtype_of(pml_operand(stmt, i))
                    ? " %e"
                    : " %d");
        put(printer, "\\n\"");
    }
    put(printer, stmt->operands.count ? ", " : "");
    pml_print_list(printer, &stmt->operands, 0);
    put(printer, ")");
}

/* An assignment, a send or a receive. */
static void print_infix(Printer *printer, const PmlStmt *stmt)
{
    bool copies = g_str_has_suffix(stmt->op, "<");
    pml_print_expression(printer, pml_operand(stmt, 0), false);
    if (stmt->operands.count == 1) {
        put(printer, stmt->op);
        return;
    }
    g_string_append_printf(printer->text, " %.*s %s", (int)strlen(stmt->op) - copies, stmt->op,
                           copies ? "<" : "");
    pml_print_list(printer, &stmt->operands, 1);
    put(printer, copies ? ">" : "");
}

static void print_simple(Printer *printer, const PmlStmt *stmt)
{
    switch (stmt->kind) {
    case PML_CONDITION:
    case PML_ASSERT:
        put(printer, stmt->kind == PML_ASSERT ? "assert(" : "");
        pml_print_expression(printer, pml_operand(stmt, 0), true);
        put(printer, stmt->kind == PML_ASSERT ? ")" : "");
        break;
    case PML_PRINT:
        print_printf(printer, stmt);
        break;
    case PML_SET_PRIORITY:
        put(printer, "set_priority(");
        pml_print_list(printer, &stmt->operands, 0);
        put(printer, ")");
        break;
    case PML_C_CODE:
        g_string_append_printf(printer->text, "%s %s", stmt->first->text, stmt->op);
        break;
    case PML_ELSE:
    case PML_BREAK:
        put(printer, stmt->kind == PML_ELSE ? "else" : "break");
        break;
    case PML_GOTO:
        g_string_append_printf(printer->text, "goto %s", pml_printed(printer, stmt->target));
        break;
    default:
        print_infix(printer, stmt);
    }
}

static void print_compound(Printer *printer, const PmlStmt *stmt)
{
    bool is_choice = pml_is_choice(stmt);
    PmlLine head = printer->line;
    end_line(printer, stmt->kind == PML_IF       ? "if"
                      : stmt->kind == PML_DO     ? "do"
                      : stmt->kind == PML_ATOMIC ? "atomic {"
                      : stmt->kind == PML_D_STEP ? "d_step {"
                                                 : "{");
    for (unsigned i = 0; i < stmt->branches.count; i++) {
        if (i && !is_choice) {
            indent(printer);
            end_line(printer, "} unless {");
        }
        print_sequence(printer, pml_branch(stmt, i), is_choice);
        printer->line = head;
    }
    indent(printer);
    put(printer, stmt->kind == PML_IF ? "fi" : stmt->kind == PML_DO ? "od" : "}");
}

static void print_sequence(Printer *printer, const PmlSequence *sequence, bool is_option)
{
    PmlLine outer = printer->line;
    pml_each (stmt, *sequence) {
        printer->line.token = stmt->first;
        printer->line.stmt = stmt;
        printer->line.d_step = !outer.d_step && stmt->kind == PML_D_STEP ? stmt : outer.d_step;
        printer->line.atomic = outer.atomic || stmt->kind == PML_ATOMIC || printer->line.d_step;
        printer->line.uninterrupted =
            outer.uninterrupted || (outer.atomic && stmt != sequence->at[0]);
        indent(printer);
        put(printer, is_option && stmt == sequence->at[0]  ? "::  "
                     : printer->audience == PML_FOR_PEOPLE ? "    "
                                                           : "");
        pml_each (label, stmt->labels)
            g_string_append_printf(printer->text, "%s: ", pml_printed(printer, label));
        printer->depth++;
        if (pml_is_compound(stmt))
            print_compound(printer, stmt);
        else
            print_simple(printer, stmt);
        printer->depth--;
        end_statement(printer);
    }
}

static void print_exclusive_use(Printer *printer, const char *keyword, const PmlExprs *channels)
{
    if (!channels->count)
        return;
    indent(printer);
    put(printer, keyword);
    pml_print_list(printer, channels, 0);
    end_line(printer, ";");
}

static void print_head(Printer *printer, const PmlProcess *process)
{
    if (process->kind != PML_PROCTYPE) {
        put(printer, process->kind == PML_NEVER ? "never" : process->name);
    } else {
        if (process->instances)
            g_string_append_printf(printer->text, "active [%d] ", process->instances);
        g_string_append_printf(printer->text, "%sproctype %s(", process->deterministic ? "D_" : "",
                               pml_printed(printer, process->name));
        for (unsigned i = 0; i < process->variables.count && process->variables.at[i]->parameter;
             i++) {
            put(printer, i ? "; " : "");
            print_variable(printer, process->variables.at[i]);
        }
        put(printer, ")");
    }
    if (process->priority)
        g_string_append_printf(printer->text, " priority %d", process->priority);
    if (process->provided) {
        put(printer, " provided (");
        pml_print_expression(printer, process->provided, true);
        put(printer, ")");
    }
    end_line(printer, " {");
}

static void print_process(Printer *printer, const PmlProcess *process)
{
    printer->line = (PmlLine){.token = process->token, .process = process};
    end_line(printer, "");
    print_head(printer, process);
    guint head = printer->listing->lines->len;
    printer->depth = 1;
    pml_each (variable, process->variables)
        if (!variable->parameter)
            print_declaration(printer, variable);
    print_exclusive_use(printer, "xr ", &process->receives_alone);
    print_exclusive_use(printer, "xs ", &process->sends_alone);
    printer->depth = 0;
    print_sequence(printer, &process->body, false);
    printer->line = (PmlLine){.token = process->close, .process = process};
    end_line(printer, printer->listing->lines->len == head ? "skip }" : "}");
}

static void print_record(Printer *printer, const PmlRecord *record)
{
    printer->line.token = record->token;
    g_string_append_printf(printer->text, "typedef %s", pml_printed(printer, record->token->text));
    end_line(printer, " {");
    printer->depth = 1;
    pml_each (field, record->fields)
        print_declaration(printer, field);
    printer->depth = 0;
    end_line(printer, "};");
}

static void print_mtype_names(Printer *printer, const PmlUnit *unit)
{
    print_type(printer, &(PmlType){.name = "mtype", .set = unit->mtype});
    for (int i = 0; i < unit->count; i++) {
        printer->line.token = unit->mtype->constants.at[unit->value - 1 - i]->token;
        g_string_append_printf(printer->text, "%s%s", i ? ", " : " = { ",
                               pml_printed(printer, printer->line.token->text));
    }
    end_line(printer, " };");
}

PmlListing *pml_print(const PmlPlain *plain, PmlAudience audience, bool discounts_claim)
{
    PmlListing *listing = g_new(PmlListing, 1);
    *listing = (PmlListing){g_string_new(NULL), g_array_new(false, false, sizeof(PmlLine)),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GHashTable) printed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    Printer printer = {plain,         audience, discounts_claim, listing,
                       listing->text, printed,  .places = places};
    pml_choose_names(&printer);
    pml_each (unit, plain->units) {
        printer.line = (PmlLine){0};
        if (unit->variable)
            print_declaration(&printer, unit->variable);
        else if (unit->record)
            print_record(&printer, unit->record);
        else if (unit->mtype)
            print_mtype_names(&printer, unit);
        else if (unit->process)
            print_process(&printer, unit->process);
        else if (unit->c)
            end_line(&printer, unit->c);
    }
    return listing;
}

void pml_listing_free(PmlListing *listing)
{
    g_string_free(listing->text, true);
    g_array_unref(listing->lines);
    g_hash_table_unref(listing->names);
    g_hash_table_unref(listing->variables);
    g_free(listing);
}

const PmlLine *pml_line(const PmlListing *listing, guint64 number)
{
    static const PmlLine NOWHERE;
    return number && number <= listing->lines->len
               ? &g_array_index(listing->lines, PmlLine, number - 1)
               : &NOWHERE;
}
