#include "promela/analysis/checker.h"

#include "promela/analysis/values.h"

static void check_element(PmlChecker *checker, const PmlExpr *expr)
{
    const PmlVariable *variable = expr->variable;
    const PmlExpr *index = pml_index(expr);
    int value;
    if (expr->kind == PML_FIELD)
        check_element(checker, pml_operand(expr, 0));
    if (index)
        pml_check_expression(checker, index, MAY_BE_NUMBER);
    if (variable->unknown)
        return;
    if (variable->length && !index)
        pml_error(checker->source, expr->last, "`%s` is an array; name one element, as in `%s[0]`",
                  variable->name, variable->name);
    else if (!variable->length && index && !(pml_constant(index, &value) && !value))
        pml_note(checker->source,
                 pml_error(checker->source, expr->first, "`%s` is no array, and takes no index",
                           variable->name),
                 variable->token, "it is declared here");
}

static void check_reference(PmlChecker *checker, const PmlExpr *expr, Allowance allowance)
{
    const PmlVariable *variable = expr->variable;
    const PmlRecord *record = variable->type.record;
    check_element(checker, expr);
    if (record && record->fields.count && !variable->unknown && !(allowance & MAY_BE_RECORD))
        pml_error(checker->source, expr->first,
                  "`%s` is a structure, which can be sent whole but not assigned or compared; name "
                  "a field, as in `%s.%s`",
                  variable->name, variable->name, record->fields.at[0]->name);
}

void pml_check_channel(PmlChecker *checker, const PmlExpr *expr)
{
    if (pml_is_reference(expr))
        check_reference(checker, expr, MAY_BE_NUMBER);
    else
        pml_error(checker->source, expr->first, "expected the name of a channel");
}

void pml_forbid_rendezvous(PmlChecker *checker, const PmlToken *token)
{
    if (checker->rendezvous)
        pml_error(checker->source, token,
                  "SPIN cannot combine priorities or enabled() with rendezvous; give each channel "
                  "a capacity of 1 or more");
    checker->rendezvous = false;
}

static void check_function(PmlChecker *checker, const PmlExpr *expr, Allowance allowance)
{
    const char *name = expr->op;
    if (pml_is_probe(expr) && !(allowance & MAY_BE_PROBE))
        pml_error(checker->source, expr->first,
                  "%s() can only be joined with && and ||; for its opposite write `%s%s(...)`, and "
                  "for a number use len()",
                  name, *name == 'n' ? "" : "n", name + (*name == 'n'));
    if (pml_is_probe(expr) || pml_is_op(expr, "len"))
        pml_check_channel(checker, pml_operand(expr, 0));
    else
        pml_check_expression(checker, pml_operand(expr, 0), MAY_BE_NUMBER);
    if (pml_among(name, " enabled get_priority "))
        pml_forbid_rendezvous(checker, expr->first);
}

static void check_built_in(PmlChecker *checker, const PmlExpr *expr, Allowance allowance)
{
    bool in_claim = checker->process && checker->process->kind == PML_NEVER;
    if (pml_is_op(expr, "_") && !(allowance & MAY_BE_BLANK))
        pml_error(checker->source, expr->first,
                  "`_` only takes values that are not needed, and cannot be read");
    else if (pml_is_op(expr, "np_") && !in_claim)
        pml_error(checker->source, expr->first, "np_ belongs in a never claim or a formula");
    else if (!checker->process && pml_among(expr->op, " _pid _priority _p "))
        pml_error(checker->source, expr->first, "%s has a value only inside a process", expr->op);
    else if (pml_is_op(expr, "_priority"))
        pml_forbid_rendezvous(checker, expr->first);
}

static const char *name_of_set(const PmlMtype *set)
{
    return set && set->name ? set->name : "";
}

static void check_mtype(PmlChecker *checker, const PmlVariable *variable, const PmlMtype *wanted,
                        const PmlExpr *value)
{
    const PmlMtype *set = value->constant->set;
    if (set != wanted)
        pml_error(checker->source, value->first,
                  "`%s` holds names of mtype%s%s, and `%s` is one of mtype%s%s", variable->name,
                  *name_of_set(wanted) ? ":" : "", name_of_set(wanted),
                  value->constant->token->text, set->name ? ":" : "", name_of_set(set));
}

static bool is_mtype_name(const PmlExpr *expr)
{
    return expr->kind == PML_CONSTANT && expr->constant;
}

static void check_arguments(PmlChecker *checker, const PmlExpr *run)
{
    const PmlProcess *process = run->process;
    gint64 wanted = 0, given = pml_count_scalars(run->operands.at, run->operands.count);
    unsigned count = 0;
    for (; count < process->variables.count && process->variables.at[count]->parameter; count++)
        wanted += pml_variable_scalars(process->variables.at[count]);
    if (given != wanted) {
        pml_note(checker->source,
                 pml_error(checker->source, run->first + 1,
                           "%s takes %u argument%s, and this gives it %u%s", process->name, count,
                           count == 1 ? "" : "s", run->operands.count,
                           count == run->operands.count ? " with other fields" : ""),
                 process->token, "it is declared here");
        return;
    }
    for (unsigned i = 0; count == run->operands.count && i < count; i++) {
        const PmlVariable *parameter = process->variables.at[i];
        if (is_mtype_name(pml_operand(run, i)) && parameter->type.set)
            check_mtype(checker, parameter, parameter->type.set, pml_operand(run, i));
    }
}

static void check_run(PmlChecker *checker, const PmlExpr *run)
{
    pml_each (argument, run->operands)
        pml_check_expression(checker, argument, MAY_BE_RECORD);
    if (run->process)
        check_arguments(checker, run);
    if (checker->d_step)
        pml_error(checker->source, run->first, "`run` cannot stand in a d_step; use `atomic`");
    if (run->value)
        pml_forbid_rendezvous(checker, run->first);
}

static void check_remote(PmlChecker *checker, const PmlExpr *expr)
{
    if (pml_pid(expr))
        pml_check_expression(checker, pml_pid(expr), MAY_BE_NUMBER);
    if (expr->kind == PML_AT && checker->d_step)
        pml_error(checker->source, expr->first, "SPIN allows no `@` in a d_step; use `atomic`");
    if (expr->kind == PML_REMOTE && expr->variable->type.record)
        pml_error(checker->source, expr->last,
                  "SPIN cannot look into a process's own structure; make `%s` global",
                  expr->variable->name);
    else if (expr->kind == PML_REMOTE)
        check_element(checker, expr);
}

void pml_check_expression(PmlChecker *checker, const PmlExpr *expr, Allowance allowance)
{
    switch (expr->kind) {
    case PML_VARIABLE:
    case PML_FIELD:
        check_reference(checker, expr, allowance);
        break;
    case PML_BUILT_IN:
        check_built_in(checker, expr, allowance);
        break;
    case PML_FUNCTION:
        check_function(checker, expr, allowance);
        break;
    case PML_RUN:
        check_run(checker, expr);
        break;
    case PML_AT:
    case PML_REMOTE:
        check_remote(checker, expr);
        break;
    case PML_POLL:
        pml_check_channel(checker, pml_operand(expr, 0));
        for (unsigned i = 1; i < expr->operands.count; i++)
            pml_check_expression(checker, pml_operand(expr, i), MAY_BE_RECORD | MAY_BE_BLANK);
        break;
    default:
        if (expr->kind != PML_BINARY || !pml_among(expr->op, " && || "))
            allowance = MAY_BE_NUMBER;
        pml_each (operand, expr->operands)
            pml_check_expression(checker, operand, allowance & MAY_BE_PROBE);
    }
}

static const PmlExpr *channel_in_arithmetic(const PmlExpr *expr)
{
    const PmlExpr *found = NULL;
    if (expr->kind != PML_UNARY && expr->kind != PML_BINARY && expr->kind != PML_CONDITIONAL)
        return NULL;
    pml_each (operand, expr->operands)
        if (!found)
            found = operand->kind == PML_VARIABLE && operand->variable->type.base == PML_CHAN
                        ? operand
                        : channel_in_arithmetic(operand);
    return found;
}

void pml_check_value(PmlChecker *checker, const PmlExpr *target, const PmlExpr *value)
{
    if (target->kind != PML_VARIABLE || target->variable->unknown)
        return;
    PmlVariable *variable = target->variable;
    const PmlExpr *channel = channel_in_arithmetic(value);
    if (channel)
        pml_error(checker->source, channel->first,
                  "`%s` is a channel, which SPIN allows in no assigned expression; use len(%s), or "
                  "compare it in a guard",
                  channel->variable->name, channel->variable->name);
    if (variable->type.base == PML_CHAN && value->kind == PML_CONSTANT)
        pml_error(
            checker->source, value->first,
            "`%s` is a channel, and can only be given another channel; to send, write `%s!value`",
            variable->name, variable->name);
    if (!is_mtype_name(value))
        return;
    const PmlMtype *set = variable->type.set && variable->type.set->name
                              ? variable->type.set
                              : g_hash_table_lookup(checker->mtypes, variable);
    if (set)
        check_mtype(checker, variable, set, value);
    else
        g_hash_table_insert(checker->mtypes, variable, (void *)value->constant->set);
}

void pml_forbid_run(PmlChecker *checker, const PmlExprs *exprs, const char *place)
{
    const PmlExpr *run = pml_find_among(exprs, pml_is_run, NULL);
    if (run)
        pml_error(checker->source, run->first,
                  "`run` cannot stand %s; write `id = run P()` as a statement before it", place);
}
