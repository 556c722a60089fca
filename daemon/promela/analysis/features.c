#include "promela/analysis/features.h"

#include "promela/analysis/effects.h"

static const struct {
    const char *names;
    PmlFeatures features;
} OPERATORS[] = {
    {" _last enabled pc_value _p ", PML_USES_MOVES},
    {" _priority get_priority ", PML_USES_PRIORITY},
    {" _nr_pr ", PML_USES_PROCESS_COUNT},
    {" np_ ", PML_USES_NON_PROGRESS},
    {" timeout ", PML_USES_TIMEOUT},
    {" _pid ", PML_USES_PID},
    {" len empty nempty full nfull ", PML_WATCHES_CHANNELS},
};

static bool note_expression(const PmlExpr *expr, void *data)
{
    PmlFeatures *features = data;
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++)
        if ((expr->kind == PML_BUILT_IN || expr->kind == PML_FUNCTION) &&
            pml_among(expr->op, OPERATORS[i].names))
            *features |= OPERATORS[i].features;
    *features |= expr->kind == PML_AT       ? PML_USES_REMOTE_LABEL
                 : expr->kind == PML_REMOTE ? PML_USES_REMOTE_VARIABLE
                 : expr->kind == PML_POLL   ? PML_WATCHES_CHANNELS
                 : expr->kind == PML_RUN    ? PML_USES_RUN | (expr->value ? PML_USES_PRIORITY : 0)
                                            : 0;
    return false;
}

static bool is_probe(const PmlExpr *expr, G_GNUC_UNUSED void *data)
{
    return pml_is_probe(expr);
}

static bool is_transfer(const PmlStmt *stmt, G_GNUC_UNUSED void *data)
{
    return stmt->kind == PML_SEND || stmt->kind == PML_RECEIVE;
}

static bool opens_by_channel(const PmlStmt *stmt)
{
    stmt = pml_leading(stmt);
    for (unsigned i = 0; pml_is_choice(stmt) && i < stmt->branches.count; i++)
        if (opens_by_channel(pml_branch(stmt, i)->at[0]))
            return true;
    return is_transfer(stmt, NULL) || pml_find_among(&stmt->operands, is_probe, NULL);
}

static bool is_plain_transfer(const PmlStmt *stmt)
{
    pml_each (operand, stmt->operands)
        if (pml_hides_shared(operand))
            return false;
    return !stmt->op[1];
}

static bool note_statement(const PmlStmt *stmt, void *data)
{
    PmlFeatures *features = data;
    bool indivisible = stmt->kind == PML_ATOMIC || stmt->kind == PML_D_STEP;
    /* An atomic sequence that blocks on a channel shows a state from its middle, which taking the
     * other end's step first would hide. */
    if (stmt->kind == PML_FOR_CHANNEL || (is_transfer(stmt, NULL) && !is_plain_transfer(stmt)) ||
        (indivisible && pml_find_stmt(pml_branch(stmt, 0), is_transfer, NULL)))
        *features |= PML_WATCHES_CHANNELS;
    if (pml_is_choice(stmt) && pml_opening_else(&(PmlSequence){(PmlStmt **)&stmt, 1}, true) &&
        opens_by_channel(stmt))
        *features |= PML_USES_ELSE_BY_CHANNEL;
    if (stmt->kind != PML_CONDITION && pml_find_among(&stmt->operands, pml_is_run, NULL))
        *features |= PML_USES_PID;
    *features |= stmt->kind == PML_UNLESS         ? PML_USES_UNLESS
                 : stmt->kind == PML_SET_PRIORITY ? PML_USES_PRIORITY
                                                  : 0;
    return false;
}

PmlFeatures pml_features(const PmlProcess *process)
{
    PmlFeatures features =
        (process->priority ? PML_USES_PRIORITY : 0) | (process->provided ? PML_USES_PROVIDED : 0);
    /* A trace sees the order of transfers. */
    if (process->deterministic || process->kind == PML_TRACE)
        features |= PML_WATCHES_CHANNELS;
    pml_process_has(process, note_expression, &features);
    pml_find_stmt(&process->body, note_statement, &features);
    return features;
}
