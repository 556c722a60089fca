#include "checkers/grading/promela/variants.h"

#include "promela/analysis/effects.h"
#include "promela/analysis/values.h"
#include "promela/text/place.h"

typedef struct {
    PmlModel *model;
    Variant variant;
    const cJSON *own;
    PmlProcess *process;
    GHashTable *writers; /* variable -> the one process that sets it, or SEVERAL */
    bool any_send;
    unsigned changed;
    int candidates; /* for a mutant, so far */
} Changer;

static char SEVERAL[1];

bool variant_is_own(const PmlModel *model, const PmlToken *token, const cJSON *own)
{
    const char *site = pml_place(model->source, token->site).file->path;
    const char *spelt = pml_place(model->source, token->spelt).file->path;
    json_each (path, own)
        if (g_strcmp0(path->valuestring, site) == 0 || g_strcmp0(path->valuestring, spelt) == 0)
            return true;
    return false;
}

/* What comes out of a channel was another process's to say, even if it lands in a local. */
static bool note_writers(const PmlStmt *stmt, void *data)
{
    Changer *changer = data;
    PmlProcess *process = changer->process;
    changer->any_send |= stmt->kind == PML_SEND;
    bool receives = stmt->kind == PML_RECEIVE;
    bool assigns = stmt->kind == PML_ASSIGN || stmt->kind == PML_FOR || stmt->kind == PML_SELECT;
    for (unsigned i = receives; i < (receives ? stmt->operands.count : assigns); i++) {
        if (!pml_is_reference(pml_operand(stmt, i)))
            continue;
        PmlVariable *variable = pml_root(pml_operand(stmt, i));
        void *known = g_hash_table_lookup(changer->writers, variable);
        bool shared = !variable->owner && (process->instances > 1 || process->started);
        g_hash_table_insert(changer->writers, variable,
                            receives || shared || (known && known != process) ? (void *)SEVERAL
                                                                              : process);
    }
    return false;
}

static bool depends_on_others(const PmlExpr *expr, void *data)
{
    const Changer *changer = data;
    if (expr->kind != PML_VARIABLE)
        return expr->kind == PML_POLL || expr->kind == PML_FUNCTION || expr->kind == PML_AT ||
               expr->kind == PML_REMOTE || (expr->kind == PML_BUILT_IN && !pml_is_op(expr, "_pid"));
    void *writer = g_hash_table_lookup(changer->writers, expr->variable);
    return writer && writer != changer->process;
}

static bool can_change(const PmlExpr *expr, void *data)
{
    return expr->kind == PML_VARIABLE ? expr->variable->written : depends_on_others(expr, data);
}

static bool is_guard(const PmlStmt *stmt)
{
    int value;
    return stmt->kind == PML_CONDITION && !pml_find_among(&stmt->operands, pml_is_run, NULL) &&
           !(pml_constant(pml_operand(stmt, 0), &value) && value);
}

static bool is_hopeless(Changer *changer, const PmlStmt *stmt)
{
    int value;
    if (stmt->kind == PML_RECEIVE)
        return !changer->any_send;
    return is_guard(stmt) && !pml_find_among(&stmt->operands, can_change, changer) &&
           pml_initial_value(pml_operand(stmt, 0), &value) && !value;
}

static void make_constant(Changer *changer, PmlStmt *stmt, PmlStmtKind kind, int value)
{
    PmlSource *source = changer->model->source;
    stmt->kind = kind;
    stmt->op = NULL;
    stmt->operands = (PmlExprs){0};
    pml_push(source, stmt->operands, pml_number_new(source, value, stmt->first));
    changer->changed++;
}

static void make_skip(Changer *changer, PmlStmt *stmt)
{
    make_constant(changer, stmt, PML_CONDITION, 1);
}

/* A receive that does not wait has to make its message up. Returns NULL if it keeps no number. */
static PmlSequence *invent_message(PmlSource *source, const PmlStmt *receive)
{
    PmlSequence *branch = pml_allocate(source, sizeof *branch);
    for (unsigned i = 1; i < receive->operands.count; i++) {
        PmlExpr *target = pml_operand(receive, i);
        const PmlType *type = pml_is_reference(target) ? pml_type(target) : NULL;
        if (!type || type->base > PML_UNSIGNED)
            continue;
        PmlStmt *set = pml_allocate(source, sizeof *set);
        *set = (PmlStmt){PML_ASSIGN, .op = "=", .first = receive->first, .last = receive->last};
        pml_push(source, set->operands, target);
        pml_push(source, set->operands, pml_number_new(source, 1, receive->first));
        pml_push(source, *branch, set);
    }
    return branch->count ? branch : NULL;
}

/* `if :: STATEMENT :: skip fi` */
static void make_optional(Changer *changer, PmlStmt *stmt)
{
    PmlSource *source = changer->model->source;
    PmlStmt original = *stmt;
    original.labels = (PmlLabels){0};
    *stmt = (PmlStmt){PML_IF, .labels = stmt->labels, .first = stmt->first, .last = stmt->last};
    for (int skips = 0; skips < 2; skips++) {
        PmlStmt *option = memcpy(pml_allocate(source, sizeof original), &original, sizeof original);
        if (skips)
            make_skip(changer, option);
        PmlSequence *branch = pml_allocate(source, sizeof *branch);
        pml_push(source, *branch, option);
        pml_push(source, stmt->branches, branch);
    }
    PmlSequence *invented = original.kind == PML_RECEIVE ? invent_message(source, &original) : NULL;
    if (invented)
        pml_push(source, stmt->branches, invented);
}

static bool sets_a_global(const PmlStmt *stmt)
{
    return stmt->kind == PML_ASSIGN && pml_is_reference(pml_operand(stmt, 0)) &&
           !pml_root(pml_operand(stmt, 0))->owner &&
           !pml_find_among(&stmt->operands, pml_is_run, NULL);
}

static void unsynchronise(Changer *changer, PmlStmt *stmt)
{
    if (is_guard(stmt) && pml_find_among(&stmt->operands, depends_on_others, changer))
        make_skip(changer, stmt);
    else if (stmt->kind == PML_SEND || stmt->kind == PML_RECEIVE ||
             (changer->variant.kind == VARIANT_FORGETFUL && sets_a_global(stmt)))
        make_optional(changer, stmt);
}

static void change_simple(Changer *changer, PmlStmt *stmt)
{
    VariantKind kind = changer->variant.kind;
    if (kind == VARIANT_UNSYNCHRONISED || kind == VARIANT_FORGETFUL)
        unsynchronise(changer, stmt);
    else if (kind == VARIANT_FAILING && stmt->kind == PML_ASSERT)
        make_constant(changer, stmt, PML_ASSERT, 0);
    else if ((kind == VARIANT_HOPEFUL && is_hopeless(changer, stmt)) ||
             (kind == VARIANT_MUTANT &&
              (is_guard(stmt) || sets_a_global(stmt) || stmt->kind == PML_SEND) &&
              changer->candidates++ == changer->variant.mutant))
        make_skip(changer, stmt);
}

static void drop_end_labels(Changer *changer, const PmlLabels *labels)
{
    PmlSource *source = changer->model->source;
    pml_each (label, *labels)
        if (g_str_has_prefix(label->name, "end") &&
            variant_is_own(changer->model, label->token, changer->own)) {
            g_autofree char *name = g_strconcat("was_", label->name, NULL);
            label->name = pml_intern(source, name, strlen(name))->text;
            changer->changed++;
        }
}

/* Returns whether the statement that the sequence starts with was changed. */
static bool change_sequence(Changer *changer, const PmlSequence *sequence)
{
    bool opening_changed = false;
    pml_each (stmt, *sequence) {
        bool changed = false;
        pml_each (branch, stmt->branches)
            changed |= change_sequence(changer, branch);
        /* An option that always passes would leave no room for `else`. */
        pml_each (branch, stmt->branches) {
            const PmlStmt *otherwise = pml_opening_else(branch, false);
            if (changed && otherwise && changer->variant.kind != VARIANT_MUTANT)
                make_skip(changer, (PmlStmt *)otherwise);
        }
        unsigned before = changer->changed;
        if (!pml_is_compound(stmt) && variant_is_own(changer->model, stmt->first, changer->own))
            change_simple(changer, stmt);
        if (stmt == sequence->at[0])
            opening_changed = changed || changer->changed > before;
    }
    return opening_changed;
}

unsigned variant_apply(PmlModel *model, Variant variant, const cJSON *own)
{
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    Changer changer = {model, variant, own, .writers = writers};
    pml_each (process, model->processes) {
        changer.process = process;
        pml_find_stmt(&process->body, note_writers, &changer);
    }
    pml_each (process, model->processes) {
        changer.process = process;
        if (process->kind != PML_PROCTYPE && process->kind != PML_INIT)
            continue;
        if (variant.kind == VARIANT_NO_END_LABELS)
            drop_end_labels(&changer, &process->labels);
        else
            change_sequence(&changer, &process->body);
        if ((variant.kind == VARIANT_UNSYNCHRONISED || variant.kind == VARIANT_FORGETFUL) &&
            process->provided && variant_is_own(model, process->token, own)) {
            process->provided = NULL;
            changer.changed++;
        }
    }
    return changer.changed;
}
