#include "promela/analysis/rules.h"

#include "promela/analysis/checker.h"
#include "promela/analysis/effects.h"
#include "promela/analysis/values.h"

#define MOST_PROCESSES 255

static void check_sequence(PmlChecker *checker, const PmlSequence *sequence);

static void check_target(PmlChecker *checker, const PmlExpr *target, Allowance allowance)
{
    pml_check_expression(checker, target, allowance | MAY_BE_BLANK);
    if (target->kind == PML_BUILT_IN && !pml_among(target->op, " _ _priority "))
        pml_error(checker->source, target->first,
                  "%s is set by SPIN, and cannot be changed; a receive waits for its value with "
                  "`eval(%s)`",
                  target->op, target->op);
    for (; pml_is_reference(target); target = pml_operand(target, 0)) {
        target->variable->written = true;
        if (target->kind == PML_VARIABLE)
            break;
    }
}

static void check_assignment(PmlChecker *checker, const PmlStmt *stmt)
{
    const PmlExpr *target = pml_operand(stmt, 0);
    check_target(checker, target, MAY_BE_NUMBER);
    if (stmt->operands.count > 1) {
        pml_check_expression(checker, pml_operand(stmt, 1), MAY_BE_PROBE);
        pml_check_value(checker, target, pml_operand(stmt, 1));
        if (pml_find_expr(target, pml_is_process_count, NULL))
            pml_forbid_run(checker, &stmt->operands, "beside an index that reads _nr_pr");
    } else if (pml_is_op(target, "_") || (pml_type(target) && pml_type(target)->base == PML_CHAN)) {
        pml_error(checker->source, target->first, "only a number can be counted with %s", stmt->op);
    }
}

static void check_send(PmlChecker *checker, const PmlStmt *stmt)
{
    const PmlExpr *channel = pml_operand(stmt, 0);
    pml_check_channel(checker, channel);
    for (unsigned i = 1; i < stmt->operands.count; i++)
        pml_check_expression(checker, pml_operand(stmt, i), MAY_BE_RECORD);
    pml_forbid_run(checker, &stmt->operands, "in a message");
    gint64 given = pml_count_scalars(stmt->operands.at + 1, stmt->operands.count - 1);
    if (!pml_is_reference(channel) || channel->variable->unknown ||
        given <= checker->longest_message)
        return;
    const PmlVariable *variable = channel->variable;
    unsigned fields =
        variable->channel ? variable->channel->scalars.count : checker->longest_message;
    PmlDiagnostic *diagnostic =
        variable->type.base != PML_CHAN
            ? pml_error(checker->source, channel->first,
                        "`%s` is no channel, so nothing can be sent on it; to compare, write `!=`",
                        variable->name)
        : !fields
            ? pml_error(checker->source, channel->first,
                        "`%s` is never initialised; declare it as `chan %s = [1] of { byte }`",
                        variable->name, variable->name)
            : pml_error(checker->source, channel->first,
                        "a message of `%s` has %s%u field%s, and this sends %" G_GINT64_FORMAT,
                        variable->name, variable->channel ? "" : "at most ", fields,
                        fields == 1 ? "" : "s", given);
    pml_note(checker->source, diagnostic, variable->token, "it is declared here");
}

static void check_receive(PmlChecker *checker, const PmlStmt *stmt)
{
    g_autoptr(GHashTable) scalars = g_hash_table_new(NULL, NULL);
    pml_check_channel(checker, pml_operand(stmt, 0));
    for (unsigned i = 1; i < stmt->operands.count; i++) {
        const PmlExpr *field = pml_operand(stmt, i);
        check_target(checker, field, MAY_BE_RECORD);
        if (field->kind == PML_VARIABLE && !pml_index(field) && !field->variable->type.record &&
            !field->variable->unknown && !g_hash_table_add(scalars, field->variable))
            pml_error(checker->source, field->first,
                      "`%s` receives two fields; write `_` for the one that is not needed",
                      field->variable->name);
    }
}

static void check_counting(PmlChecker *checker, const PmlStmt *stmt)
{
    const PmlExpr *counter = pml_operand(stmt, 0);
    int low, high;
    check_target(checker, counter, MAY_BE_NUMBER);
    pml_check_expression(checker, pml_operand(stmt, 1), MAY_BE_NUMBER);
    pml_check_expression(checker, pml_operand(stmt, 2), MAY_BE_NUMBER);
    pml_forbid_run(checker, &stmt->operands, "in a bound");
    if (counter->kind != PML_VARIABLE || counter->variable->length ||
        counter->variable->type.base == PML_CHAN)
        pml_error(checker->source, counter->first,
                  "`%s` needs a plain variable, not an element, a field or a channel",
                  stmt->first->text);
    if (pml_operand(stmt, 1)->kind == PML_CONSTANT && pml_operand(stmt, 2)->kind == PML_CONSTANT &&
        pml_constant(pml_operand(stmt, 1), &low) && pml_constant(pml_operand(stmt, 2), &high) &&
        low > high)
        pml_error(checker->source, pml_operand(stmt, 1)->first,
                  "`%s` counts upwards, and %d is above %d; swap the bounds, or count down in a "
                  "`do` loop",
                  stmt->first->text, low, high);
}

static void check_channel_loop(PmlChecker *checker, const PmlStmt *stmt)
{
    const PmlExpr *container = pml_operand(stmt, 1);
    check_target(checker, pml_operand(stmt, 0), MAY_BE_RECORD);
    pml_check_channel(checker, container);
    const PmlChannel *channel = pml_is_reference(container) ? container->variable->channel : NULL;
    const PmlType *type = pml_type(pml_operand(stmt, 0));
    if (!channel || !channel->capacity || channel->fields.count != 1 ||
        channel->fields.at[0]->record != type->record)
        pml_error(checker->source, container->first,
                  "this loop needs a channel that is declared as `[N] of { %s }`, with N above 0",
                  type->name);
}

static void check_event(PmlChecker *checker, const PmlStmt *stmt)
{
    bool transfers =
        stmt->kind == PML_SEND || stmt->kind == PML_RECEIVE || stmt->kind == PML_FOR_CHANNEL;
    if (checker->process->kind == PML_NEVER && transfers)
        pml_error(checker->source, stmt->first,
                  "a claim only watches, and cannot send or receive; look at a channel with "
                  "`c?[...]` or len(c)");
    if (checker->process->kind == PML_TRACE && !transfers && !pml_is_choice(stmt) &&
        stmt->kind != PML_BREAK && stmt->kind != PML_GOTO &&
        !(stmt->labels.count && stmt->first == stmt->labels.at[0]->token))
        pml_error(checker->source, stmt->first,
                  "a trace holds only sends, receives, `if`, `do` and jumps");
}

static void check_break(PmlChecker *checker, const PmlStmt *stmt)
{
    if (!checker->in_loop)
        pml_error(checker->source, stmt->first,
                  "`break` leaves a `do` or `for` loop, and there is none around it; an `if` ends "
                  "by itself, so write `skip`");
    else if (checker->d_step && !checker->loop_in_d_step)
        pml_error(checker->source, stmt->first,
                  "`break` cannot leave a d_step; put it after the `}`, or use `atomic`");
}

static void check_simple(PmlChecker *checker, const PmlStmt *stmt)
{
    switch (stmt->kind) {
    case PML_ASSIGN:
        check_assignment(checker, stmt);
        break;
    case PML_SEND:
        check_send(checker, stmt);
        break;
    case PML_RECEIVE:
        check_receive(checker, stmt);
        break;
    case PML_FOR:
    case PML_SELECT:
        check_counting(checker, stmt);
        break;
    case PML_FOR_CHANNEL:
        check_channel_loop(checker, stmt);
        break;
    case PML_BREAK:
        check_break(checker, stmt);
        break;
    case PML_DECLARE:
        pml_operand(stmt, 0)->variable->written = true;
        break;
    default:
        pml_each (operand, stmt->operands)
            pml_check_expression(checker, operand,
                                 stmt->kind == PML_CONDITION || stmt->kind == PML_ASSERT
                                     ? MAY_BE_PROBE
                                     : MAY_BE_NUMBER);
    }
    if (stmt->kind == PML_CONDITION && pml_operand(stmt, 0)->kind != PML_RUN)
        pml_forbid_run(checker, &stmt->operands, "in a larger condition");
    if (stmt->kind == PML_SET_PRIORITY)
        pml_forbid_rendezvous(checker, stmt->first);
}

static void check_else(PmlChecker *checker, const PmlStmt *choice)
{
    const PmlStmt *known = NULL;
    pml_each (option, choice->branches) {
        const PmlStmt *found = pml_opening_else(option, !checker->d_step);
        if (found && known)
            pml_note(checker->source,
                     pml_error(checker->source, found->first,
                               "this is a second `else` among the same options; remove one, or "
                               "give it a condition"),
                     known->first, "the first is here");
        known = known ? known : found;
    }
}

/* SPIN would let the escape cut off the other options too. */
static void check_opening_unless(PmlChecker *checker, const PmlSequence *option)
{
    const PmlStmt *first = option->at[0];
    while (first->kind == PML_BLOCK || first->kind == PML_ATOMIC)
        first = pml_branch(first, 0)->at[0];
    if (first->kind == PML_UNLESS)
        pml_error(checker->source, first->first,
                  "`unless` cannot open one of several options; put it after the `fi` or `od`, or "
                  "give the option a guard before it");
}

static void check_first_label(PmlChecker *checker, const PmlSequence *sequence)
{
    const PmlStmt *first = sequence->at[0];
    if (first->labels.count && first->kind != PML_DO && first->kind < PML_FOR)
        pml_error(checker->source, first->labels.at[0]->token,
                  first->first->call && first->labels.at[0]->token[-1].call &&
                          first->labels.at[0]->token[-2].kind == PML_TOKEN_END
                      ? "SPIN allows no label on the first statement of an inline; put it before "
                        "the call, or write `skip;` before it"
                      : "SPIN allows no label on the first statement in braces or around `unless`; "
                        "put it before the braces");
}

static void check_branches(PmlChecker *checker, const PmlStmt *stmt)
{
    PmlChecker inner = *checker;
    if (stmt->kind == PML_DO || stmt->kind >= PML_FOR) {
        inner.in_loop = true;
        inner.loop_in_d_step = checker->d_step;
    } else if (stmt->kind == PML_D_STEP && !checker->d_step) {
        inner.d_step = stmt;
        inner.loop_in_d_step = false;
    } else if (stmt->kind == PML_UNLESS && checker->d_step) {
        pml_error(checker->source, stmt->first, "`unless` cannot stand in a d_step; use `atomic`");
    }
    if (pml_is_choice(stmt))
        check_else(checker, stmt);
    pml_each (branch, stmt->branches) {
        if (!pml_is_choice(stmt) && stmt->kind < PML_FOR)
            check_first_label(checker, branch);
        else if (stmt->branches.count > 1)
            check_opening_unless(checker, branch);
        check_sequence(&inner, branch);
    }
    checker->rendezvous = inner.rendezvous;
}

static void check_sequence(PmlChecker *checker, const PmlSequence *sequence)
{
    pml_each (stmt, *sequence) {
        if (!pml_charge(checker->source, 0))
            return;
        pml_each (label, stmt->labels)
            if (checker->d_step)
                g_hash_table_insert(checker->d_steps, label, (void *)checker->d_step);
        if (stmt->kind == PML_GOTO && checker->d_step)
            g_hash_table_insert(checker->d_steps, stmt, (void *)checker->d_step);
        check_event(checker, stmt);
        check_simple(checker, stmt);
        if (pml_is_compound(stmt))
            check_branches(checker, stmt);
    }
}

static bool check_jump(const PmlStmt *stmt, void *data)
{
    const PmlChecker *checker = data;
    if (stmt->kind != PML_GOTO || !stmt->target)
        return false;
    if (g_hash_table_lookup(checker->d_steps, stmt) !=
        g_hash_table_lookup(checker->d_steps, stmt->target))
        pml_error(checker->source, stmt->first,
                  "`goto` cannot enter or leave a d_step; put it after the `}`, or use `atomic`");
    pml_each (label, stmt->labels)
        if (label == stmt->target)
            pml_error(checker->source, stmt->first,
                      "this `goto` jumps to itself; to stay here for ever write `do :: skip od`");
    return false;
}

/* The first field, at any depth, that SPIN cannot make part of a message or of the arguments. */
static const PmlVariable *unfit_field(PmlSource *source, const PmlRecord *record, bool in_message)
{
    const PmlVariable *found = NULL;
    for (unsigned i = 0; record && !found && i < record->fields.count && pml_charge(source, 0);
         i++) {
        const PmlVariable *field = record->fields.at[i];
        bool unfit = in_message
                         ? (field->length && field->type.record) || field->type.base == PML_UNSIGNED
                         : field->length;
        found = unfit ? field : unfit_field(source, field->type.record, in_message);
    }
    return found;
}

static void check_passed_structures(PmlChecker *checker, const PmlVariable *variable)
{
    PmlSource *source = checker->source;
    const PmlVariable *field =
        variable->parameter ? unfit_field(source, variable->type.record, false) : NULL;
    if (field)
        pml_error(source, variable->token,
                  "a parameter cannot hold an array, as this one does in `%s`; make it global, or "
                  "send it on a channel",
                  field->name);
    for (unsigned i = 0; variable->channel && !field && i < variable->channel->fields.count; i++)
        if ((field = unfit_field(source, variable->channel->fields.at[i]->record, true)))
            pml_error(source, variable->token,
                      "a message cannot hold %s, as this one does in `%s`; %s",
                      field->type.record ? "an array of structures" : "an `unsigned`", field->name,
                      field->type.record ? "give each element a field of its own"
                                         : "make it a byte, short or int");
}

static void note_held(PmlRecord *record)
{
    if (!record || record->held)
        return;
    record->held = true;
    pml_each (field, record->fields)
        note_held(field->type.record);
}

/* For a channel that is never made, SPIN writes C that does not compile. */
static void forget_channels(PmlRecord *record)
{
    pml_each (field, record->fields)
        field->channel = NULL;
}

static void check_variable(PmlChecker *checker, PmlVariable *variable)
{
    check_passed_structures(checker, variable);
    PmlExpr target = {.kind = PML_VARIABLE, .variable = variable};
    pml_forbid_run(checker, &variable->initial, "in a declaration");
    pml_each (value, variable->initial) {
        pml_check_expression(checker, value, MAY_BE_NUMBER);
        if (variable->initial.count == 1)
            pml_check_value(checker, &target, value);
    }
}

static bool is_local(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    return expr->kind == PML_VARIABLE && expr->variable->owner;
}

static void check_process(PmlChecker *checker, const PmlProcess *process)
{
    checker->process = process;
    pml_each (variable, process->variables) {
        check_variable(checker, variable);
        note_held(variable->type.record);
    }
    if (process->priority)
        pml_forbid_rendezvous(checker, process->token);
    if (process->provided) {
        const PmlExpr *local = pml_find_expr(process->provided, is_local, NULL);
        pml_check_expression(checker, process->provided, MAY_BE_PROBE);
        if (local)
            pml_error(checker->source, local->first, "`provided` can read only globals and _pid");
    }
    if (process->kind >= PML_NEVER && process->variables.count)
        pml_error(
            checker->source, process->variables.at[0]->token,
            "a claim or a trace has no variables of its own; declare this one above the processes");
    check_sequence(checker, &process->body);
    pml_find_stmt(&process->body, check_jump, checker);
    checker->process = NULL;
}

static PmlChecker checker_new(PmlModel *model)
{
    PmlChecker checker = {.model = model,
                          .source = model->source,
                          .rendezvous = pml_has_rendezvous(model),
                          .d_steps = g_hash_table_new(NULL, NULL),
                          .mtypes = g_hash_table_new(NULL, NULL)};
    pml_each (channel, model->channels)
        checker.longest_message = MAX(checker.longest_message, channel->scalars.count);
    return checker;
}

static void checker_clear(PmlChecker *checker)
{
    g_hash_table_unref(checker->d_steps);
    g_hash_table_unref(checker->mtypes);
}

static bool note_traced(const PmlStmt *stmt, void *traced)
{
    if ((stmt->kind == PML_SEND || stmt->kind == PML_RECEIVE) &&
        pml_is_reference(pml_operand(stmt, 0)))
        g_hash_table_add(traced, pml_operand(stmt, 0)->variable);
    return false;
}

static bool reorders_traced(const PmlStmt *stmt, void *traced)
{
    if ((stmt->kind != PML_SEND && stmt->kind != PML_RECEIVE) || stmt->op[1] != stmt->op[0])
        return false;
    const PmlExpr *channel = pml_operand(stmt, 0);
    return !pml_known_channel(channel) || g_hash_table_contains(traced, channel->variable);
}

/* pan shows a trace the channel's last message for a send, and its first for a receive. */
static void check_traced_order(PmlModel *model)
{
    g_autoptr(GHashTable) traced = g_hash_table_new(NULL, NULL);
    pml_each (process, model->processes)
        if (process->kind == PML_TRACE)
            pml_find_stmt(&process->body, note_traced, traced);
    for (unsigned i = 0; g_hash_table_size(traced) && i < model->processes.count; i++) {
        const PmlStmt *stmt = pml_find_stmt(&model->processes.at[i]->body, reorders_traced, traced);
        if (stmt)
            pml_error(model->source, stmt->first,
                      "the trace would be shown another message than `%.2s` moves; write `%c`, or "
                      "replace the trace by assertions",
                      stmt->op, *stmt->op);
    }
}

static void check_start(PmlModel *model)
{
    gint64 instances = 0;
    pml_each (process, model->processes)
        if ((instances += process->instances) > MOST_PROCESSES && process->instances)
            pml_error(model->source, process->token,
                      "more than %d processes start, which is SPIN's limit", MOST_PROCESSES);
    if (instances || model->source->errors)
        return;
    const PmlProcess *first = model->processes.count ? model->processes.at[0] : NULL;
    const char *name = first && first->kind == PML_PROCTYPE ? first->name : "P";
    pml_error(model->source, first ? first->token : NULL,
              "no process starts; write `active proctype %s() { ... }`, or start it from `init { "
              "run %s() }`",
              name, name);
}

void pml_check_model(PmlModel *model)
{
    PmlChecker checker = checker_new(model);
    pml_each (unit, model->units) {
        if (unit->variable) {
            check_variable(&checker, unit->variable);
            note_held(unit->variable->type.record);
        } else if (unit->process) {
            check_process(&checker, unit->process);
        }
        for (unsigned i = 0; unit->record && i < unit->record->fields.count; i++)
            check_variable(&checker, unit->record->fields.at[i]);
    }
    pml_each (unit, model->units)
        if (unit->record && !unit->record->held)
            forget_channels(unit->record);
    check_traced_order(model);
    check_start(model);
    checker_clear(&checker);
}

void pml_check_claim(PmlModel *model, const PmlProcess *claim)
{
    PmlChecker checker = checker_new(model);
    check_process(&checker, claim);
    checker_clear(&checker);
}
