#include "promela/analysis/warnings.h"

#include "promela/analysis/effects.h"
#include "promela/analysis/values.h"
#include "promela/text/diagnostic.h"
#include "promela/text/format.h"
#include "promela/text/place.h"

/* The `for` loops around a statement whose upper bound is known, innermost first. */
typedef struct Counter {
    const PmlVariable *variable;
    int high;
    const struct Counter *outer;
} Counter;

typedef struct {
    const PmlModel *model;
    PmlSource *source;
    GHashTable *awaited; /* the variables that a guard of an option compares with == */
    const Counter *counter;
    bool in_d_step;
} Review;

/* An inline or a macro is written for all its uses, and may have parts that one use never runs. */
static bool is_generic(const PmlStmt *stmt)
{
    return stmt->first->call || stmt->first->use_length || stmt->first->site != stmt->first->spelt;
}

static void review_fit(const Review *review, const PmlType *type, const char *name,
                       const PmlExpr *value)
{
    int number;
    if (type->base >= PML_CHAN || !pml_constant(value, &number) || pml_cut(type, number) == number)
        return;
    /* ~0 and the like are meant as patterns of bits. */
    if (pml_is(value->first, "~"))
        return;
    PmlRange range = pml_type_range(type);
    pml_warn(review->source, value->first,
             "%d does not fit `%s`, whose type %s holds %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
             "; it wraps to %d",
             number, name, type->name, range.low, range.high, pml_cut(type, number));
}

static void review_variable(const Review *review, const PmlVariable *variable)
{
    pml_each (value, variable->initial)
        review_fit(review, &variable->type, variable->name, value);
}

static void review_fields(const Review *review, const PmlExprs *operands, const char *verb)
{
    const PmlExpr *reference = operands->at[0];
    const PmlVariable *variable = reference->variable;
    const PmlChannel *channel = pml_known_channel(reference);
    gint64 given = pml_count_scalars(operands->at + 1, operands->count - 1);
    PmlDiagnostic *diagnostic = NULL;
    if (variable->type.base != PML_CHAN)
        diagnostic =
            pml_warn(review->source, reference->first, "`%s` is of the type %s, and no channel",
                     variable->name, variable->type.name);
    else if (!variable->channel && !variable->initial.count && !pml_root(reference)->written &&
             !pml_root(reference)->parameter)
        diagnostic =
            pml_warn(review->source, reference->first,
                     "`%s` is never initialised; declare it as `chan %s = [1] of { byte }`",
                     variable->name, variable->name);
    else if (channel && given != channel->scalars.count && (verb || given > channel->scalars.count))
        diagnostic =
            pml_warn(review->source, reference->first,
                     "a message of `%s` has %u field%s, and this %s %" G_GINT64_FORMAT "%s",
                     variable->name, channel->scalars.count, channel->scalars.count == 1 ? "" : "s",
                     verb ? verb : "looks for", given,
                     given > channel->scalars.count ? ""
                     : *verb == 's'                 ? "; send 0 in the others"
                                                    : "; write `_` for the others");
    pml_note(review->source, diagnostic, variable->token, "it is declared here");
    for (unsigned i = 1; channel && operands->count - 1 == channel->scalars.count &&
                         given == channel->scalars.count && i < operands->count;
         i++)
        review_fit(review, channel->scalars.at[i - 1], variable->name, operands->at[i]);
}

static void review_index(const Review *review, const PmlExpr *reference)
{
    const PmlExpr *index = pml_index(reference);
    const PmlVariable *array = reference->variable;
    int value;
    if (!pml_constant(index, &value)) {
        const Counter *counter = review->counter;
        while (counter && !(index->kind == PML_VARIABLE && index->variable == counter->variable))
            counter = counter->outer;
        value = counter ? counter->high : 0;
    }
    if (value < 0 || value >= array->length)
        pml_warn(review->source, index->first,
                 "this reaches %s[%d], and `%s` has only the indices 0 to %d", array->name, value,
                 array->name, array->length - 1);
}

static bool review_expression(const PmlExpr *expr, void *data)
{
    const Review *review = data;
    if (expr->kind == PML_POLL)
        review_fields(review, &expr->operands, NULL);
    if (pml_is_reference(expr) && expr->variable->length && pml_index(expr) && !expr->first->call &&
        !expr->first->use_length && expr->first->site == expr->first->spelt)
        review_index(review, expr);
    if (expr->kind == PML_RUN && expr->process->priority && !expr->value)
        pml_warn(review->source, expr->first,
                 "`run` ignores the priority of %s, which counts only for `active`; add `priority "
                 "%d` here",
                 expr->process->name, expr->process->priority);
    return review->source->halted;
}

static void review_print(const Review *review, const PmlStmt *stmt)
{
    g_autofree char *format = pml_format_of(stmt->op);
    unsigned wanted = 0;
    for (const char *at = format; pml_next_conversion(&at, NULL);)
        wanted++;
    if (wanted > stmt->operands.count)
        pml_warn(review->source, stmt->first, "the format asks for %u value%s, and gets %u", wanted,
                 wanted == 1 ? "" : "s", stmt->operands.count);
}

/* The variable that the expression compares, or NULL. */
static const PmlExpr *compared(const PmlExpr *expr)
{
    return expr->kind == PML_BINARY && pml_among(expr->op, " == != ") &&
                   pml_is_reference(pml_operand(expr, 0))
               ? pml_operand(expr, 0)
               : NULL;
}

static bool note_awaited(const PmlStmt *stmt, void *awaited)
{
    for (unsigned i = 0; pml_is_choice(stmt) && i < stmt->branches.count; i++) {
        const PmlStmt *guard = pml_branch(stmt, i)->at[0];
        if (guard->kind == PML_CONDITION && compared(pml_operand(guard, 0)))
            g_hash_table_add(awaited, compared(pml_operand(guard, 0))->variable);
    }
    return false;
}

static const PmlVariable *assigned(const PmlStmt *stmt)
{
    return stmt->kind == PML_ASSIGN && pml_is_reference(pml_operand(stmt, 0))
               ? pml_operand(stmt, 0)->variable
               : NULL;
}

static bool assigns(const PmlStmt *stmt, void *variable)
{
    return assigned(stmt) == variable;
}

/* `:: turn = 1 -> ...` beside `:: turn == 2 -> ...`, or beside an `else` that could never run. An
 * option that stands alone is suspect if it sets the variable again, which others wait for. */
static void review_guards(const Review *review, const PmlStmt *choice)
{
    g_autoptr(GHashTable) beside = g_hash_table_new(NULL, NULL);
    bool has_else = false;
    note_awaited(choice, beside);
    pml_each (option, choice->branches)
        has_else |= option->at[0]->kind == PML_ELSE;
    pml_each (option, choice->branches) {
        const PmlStmt *guard = option->at[0];
        void *variable = (void *)assigned(guard);
        if (!variable || !guard->arrow || guard->operands.count < 2)
            continue;
        bool hands_over =
            choice->branches.count == 1 && g_hash_table_contains(review->awaited, variable) &&
            pml_find_stmt(&(PmlSequence){option->at + 1, option->count - 1}, assigns, variable);
        if (has_else || hands_over || g_hash_table_contains(beside, variable))
            pml_warn(review->source, pml_operand(guard, 0)->last + 1,
                     "this guard assigns, and so never waits; write `==` to compare, or `;` in "
                     "place of `->` if it is meant");
    }
}

static void review_wait(const Review *review, const PmlStmt *stmt)
{
    const PmlExpr *condition = pml_operand(stmt, 0), *reference = compared(condition);
    int value;
    if (condition->kind == PML_UNARY && *condition->op == '-' && pml_is(stmt->first, "-") &&
        stmt->first->new_line && !pml_is(stmt->first - 1, ";"))
        pml_warn(review->source, stmt->first,
                 "the line break has ended the statement above, so this is a condition of its own; "
                 "put the `-` at the end of that line");
    if (reference && *condition->op == '=' && !stmt->arrow && !pml_root(reference)->written &&
        !review->model->has_c && pml_operand(condition, 1)->kind == PML_CONSTANT &&
        pml_initial_value(condition, &value) && !value && !is_generic(stmt)) {
        g_autofree char *text = pml_quote(review->source, stmt->first, stmt->last);
        pml_warn(
            review->source, stmt->first,
            "`%.80s` waits for ever, since nothing changes `%s`; `==` compares, and `=` assigns",
            text, reference->variable->name);
    }
}

static void review_sequence(const Review *review, const PmlSequence *sequence, bool may_be_guard);

static void review_branches(const Review *review, const PmlStmt *stmt)
{
    Review inner = *review;
    Counter counter = {.outer = review->counter};
    inner.in_d_step |= stmt->kind == PML_D_STEP;
    if (pml_is_choice(stmt)) {
        review_guards(review, stmt);
        inner.counter = NULL; /* a guard may keep the index within bounds */
    }
    if (stmt->kind == PML_FOR && pml_constant(pml_operand(stmt, 2), &counter.high)) {
        counter.variable = pml_operand(stmt, 0)->variable;
        inner.counter = &counter;
        if (counter.high >= pml_type_range(&counter.variable->type).high)
            pml_warn(
                review->source, pml_operand(stmt, 2)->first,
                "this loop never ends, since `%s` wraps before it passes %d; give it a wider type",
                counter.variable->name, counter.high);
    }
    pml_each (branch, stmt->branches)
        review_sequence(&inner, branch, stmt->kind < PML_FOR);
}

static void review_sequence(const Review *review, const PmlSequence *sequence, bool may_be_guard)
{
    pml_each (stmt, *sequence) {
        bool is_guard = may_be_guard && stmt == sequence->at[0];
        if (review->source->warnings >= PML_MAX_WARNINGS || !pml_charge(review->source, 0))
            return;
        if (stmt->kind != PML_CONDITION)
            pml_find_among(&stmt->operands, review_expression, (void *)review);
        else
            pml_find_among(&stmt->operands, review_expression,
                           &(Review){review->model, review->source, NULL, NULL, false});
        if (stmt->kind == PML_SEND || stmt->kind == PML_RECEIVE)
            review_fields(review, &stmt->operands, stmt->kind == PML_SEND ? "sends" : "receives");
        else if (assigned(stmt) && stmt->operands.count > 1)
            review_fit(review, &assigned(stmt)->type, assigned(stmt)->name, pml_operand(stmt, 1));
        else if (stmt->kind == PML_SELECT)
            review_fit(review, pml_type(pml_operand(stmt, 0)), pml_operand(stmt, 0)->variable->name,
                       pml_operand(stmt, 2));
        else if (stmt->kind == PML_PRINT)
            review_print(review, stmt);
        else if (stmt->kind == PML_CONDITION && !is_guard)
            review_wait(review, stmt);
        else if (stmt->kind == PML_ELSE && !is_guard)
            pml_warn(review->source, stmt->first,
                     "this `else` opens no option, so it is always taken; write `::` before it");
        pml_each (label, stmt->labels)
            if (review->in_d_step && (g_str_has_prefix(label->name, "accept") ||
                                      g_str_has_prefix(label->name, "progress")))
                pml_warn(review->source, label->token,
                         "a d_step is one step, so no process is ever at this label; put it before "
                         "the d_step");
        if (pml_is_compound(stmt))
            review_branches(review, stmt);
    }
}

static void review_process(const Review *review, const PmlProcess *process)
{
    bool in_own_file =
        pml_place(review->source, process->token->site).file == review->source->files->pdata[0];
    if (process->kind == PML_PROCTYPE && !process->instances && !process->started && in_own_file)
        pml_warn(review->source, process->token,
                 "%s never starts; write `active proctype %s`, or `run %s(...)` in another process",
                 process->name, process->name, process->name);
    pml_each (variable, process->variables)
        review_variable(review, variable);
    if (process->kind != PML_TRACE)
        review_sequence(review, &process->body, false);
}

void pml_warn_about_model(PmlModel *model)
{
    g_autoptr(GHashTable) awaited = g_hash_table_new(NULL, NULL);
    Review review = {.model = model, .source = model->source, .awaited = awaited};
    pml_each (process, model->processes)
        pml_find_stmt(&process->body, note_awaited, awaited);
    pml_each (unit, model->units) {
        if (unit->variable)
            review_variable(&review, unit->variable);
        else if (unit->process)
            review_process(&review, unit->process);
        for (unsigned i = 0; unit->record && i < unit->record->fields.count; i++)
            review_variable(&review, unit->record->fields.at[i]);
    }
}
