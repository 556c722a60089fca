#include "promela/analysis/effects.h"

#include "promela/analysis/values.h"

bool pml_has_rendezvous(const PmlModel *model)
{
    pml_each (channel, model->channels)
        if (!channel->capacity)
            return true;
    return false;
}

const PmlStmt *pml_leading(const PmlStmt *stmt)
{
    while (stmt->kind >= PML_BLOCK && stmt->kind <= PML_UNLESS)
        stmt = pml_branch(stmt, 0)->at[0];
    return stmt;
}

const PmlStmt *pml_opening_else(const PmlSequence *sequence, bool nested)
{
    const PmlStmt *stmt = sequence->at[0], *found = NULL;
    /* An `else` among the options of a d_step is that d_step's own affair. */
    for (; stmt->kind >= PML_BLOCK && stmt->kind <= PML_UNLESS; stmt = pml_branch(stmt, 0)->at[0])
        nested &= stmt->kind != PML_D_STEP;
    for (unsigned i = 0; nested && pml_is_choice(stmt) && !found && i < stmt->branches.count; i++)
        found = pml_opening_else(pml_branch(stmt, i), true);
    return stmt->kind == PML_ELSE ? stmt : found;
}

bool pml_can_block(const PmlStmt *stmt)
{
    int value;
    return stmt->kind == PML_SEND || stmt->kind == PML_RECEIVE || stmt->kind == PML_ELSE ||
           (stmt->kind == PML_CONDITION && !(pml_constant(pml_operand(stmt, 0), &value) && value));
}

/* Balanced, since there may be thousands of options. */
static PmlExpr *guard_of_options(PmlSource *source, const PmlStmt *choice, unsigned from,
                                 unsigned count)
{
    if (count == 1)
        return pml_guard_of(source, pml_branch(choice, from)->at[0]);
    PmlExpr *left = guard_of_options(source, choice, from, count / 2);
    PmlExpr *right =
        left ? guard_of_options(source, choice, from + count / 2, count - count / 2) : NULL;
    return right ? pml_expr_new(source, PML_BINARY, "||", choice->first, choice->last, left, right,
                                NULL)
                 : NULL;
}

PmlExpr *pml_guard_of(PmlSource *source, const PmlStmt *stmt)
{
    stmt = pml_leading(stmt);
    if (pml_is_choice(stmt))
        return guard_of_options(source, stmt, 0, stmt->branches.count);
    if (stmt->kind == PML_SEND)
        return pml_expr_new(source, PML_FUNCTION, "nfull", stmt->first, stmt->last,
                            pml_operand(stmt, 0), NULL);
    if (stmt->kind == PML_RECEIVE)
        return pml_new(source, PmlExpr, .kind = PML_POLL, .op = stmt->op[1] == '?' ? "??" : "?",
                       .operands = stmt->operands, .first = stmt->first, .last = stmt->last);
    return stmt->kind == PML_CONDITION ? pml_operand(stmt, 0) : NULL;
}

const PmlExpr *pml_find_in_indices(const PmlExpr *reference, PmlExprTest *test, void *data)
{
    const PmlExpr *found =
        pml_index(reference) ? pml_find_reference(pml_index(reference), test, data) : NULL;
    return found || reference->kind != PML_FIELD
               ? found
               : pml_find_in_indices(pml_operand(reference, 0), test, data);
}

const PmlExpr *pml_find_reference(const PmlExpr *expr, PmlExprTest *test, void *data)
{
    if (pml_is_reference(expr))
        return test(expr, data) ? expr : pml_find_in_indices(expr, test, data);
    const PmlExpr *found = NULL;
    for (unsigned i = 0; !found && i < expr->operands.count; i++)
        found = pml_find_reference(pml_operand(expr, i), test, data);
    return found;
}

bool pml_may_overlap(const PmlExpr *reference, void *data)
{
    const PmlExpr *other = data;
    return pml_root(reference) == pml_root(other) &&
           (reference->variable == other->variable || reference->variable->type.record ||
            other->variable->type.record);
}

/* Whether this node by itself depends on more than its process's own variables. */
static bool is_shared(const PmlExpr *expr, G_GNUC_UNUSED void *unused)
{
    switch (expr->kind) {
    case PML_VARIABLE:
        return !expr->variable->owner && expr->variable->written;
    case PML_BUILT_IN:
        return !pml_among(expr->op, " _pid _ ");
    case PML_FUNCTION:
        return !pml_is_op(expr, "eval");
    default:
        return expr->kind >= PML_POLL;
    }
}

static bool starts_from_shared(const PmlProcess *process)
{
    pml_each (variable, process->variables)
        if (!variable->late && pml_find_among(&variable->initial, is_shared, NULL))
            return true;
    return false;
}

bool pml_hides_shared(const PmlExpr *expr)
{
    bool unseen = expr->kind == PML_RUN || pml_is_op(expr, "eval") ||
                  (pml_is_reference(expr) && pml_root(expr)->owner);
    if (unseen)
        return pml_find_among(&expr->operands, is_shared, NULL) ||
               (expr->kind == PML_RUN && starts_from_shared(expr->process));
    pml_each (operand, expr->operands)
        if (pml_hides_shared(operand))
            return true;
    return false;
}

struct PmlSharing {
    GHashTable *users;         /* variable -> its only process, or the table itself for several */
    const PmlProcess *process; /* being noted */
};

static bool note_use(const PmlExpr *expr, void *data)
{
    PmlSharing *sharing = data;
    if (expr->kind != PML_REMOTE && (expr->kind != PML_VARIABLE || expr->variable->owner))
        return false;
    const PmlProcess *process = sharing->process,
                     *known = g_hash_table_lookup(sharing->users, expr->variable);
    bool alone = expr->kind == PML_VARIABLE && process->instances == 1 && !process->started &&
                 (!known || known == process);
    g_hash_table_insert(sharing->users, expr->variable, alone ? (void *)process : sharing->users);
    return false;
}

PmlSharing *pml_sharing_new(PmlProcess *const *processes, unsigned count)
{
    PmlSharing *sharing = g_new(PmlSharing, 1);
    sharing->users = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < count; i++) {
        sharing->process = processes[i];
        pml_process_has(processes[i], note_use, sharing);
    }
    return sharing;
}

void pml_sharing_free(PmlSharing *sharing)
{
    g_hash_table_unref(sharing->users);
    g_free(sharing);
}

static bool is_public(const PmlExpr *expr, void *data)
{
    const PmlSharing *sharing = data;
    if (expr->kind != PML_VARIABLE)
        return is_shared(expr, NULL);
    return expr->variable->written &&
           g_hash_table_lookup(sharing->users, expr->variable) == sharing->users;
}

static bool is_public_statement(const PmlStmt *stmt, void *sharing)
{
    return stmt->kind == PML_SEND || stmt->kind == PML_RECEIVE || stmt->kind == PML_SET_PRIORITY ||
           stmt->kind == PML_C_CODE || pml_find_among(&stmt->operands, is_public, sharing);
}

bool pml_is_private(const PmlSharing *sharing, const PmlStmt *stmt)
{
    return !pml_find_stmt(&(PmlSequence){(PmlStmt **)&stmt, 1}, is_public_statement,
                          (void *)sharing);
}
