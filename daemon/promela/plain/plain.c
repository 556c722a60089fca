#include "promela/plain/rewriter.h"

#include "promela/analysis/effects.h"

static bool note_watched(const PmlExpr *expr, void *watched)
{
    if (expr->kind == PML_AT)
        g_hash_table_add(watched, g_strjoin("@", expr->process->name, expr->op, NULL));
    return false;
}

const PmlVariable *pml_indices_for(const PmlPlain *plain, const PmlVariable *array)
{
    pml_each (indices, plain->indices)
        if (indices->length == array->length)
            return indices;
    return NULL;
}

/* pan checks no index of a remote variable, but does check it as an index of this array. */
static bool add_indices(const PmlExpr *expr, void *data)
{
    PmlPlain *plain = data;
    PmlSource *source = plain->model->source;
    if (expr->kind != PML_REMOTE || !pml_index(expr) || !expr->variable->length ||
        pml_index(expr)->kind == PML_CONSTANT || pml_indices_for(plain, expr->variable))
        return false;
    PmlVariable *indices =
        pml_new(source, PmlVariable, .name = "indices", .type = {PML_INT, "int", 32, NULL, NULL},
                .length = expr->variable->length);
    for (int i = 0; i < indices->length; i++)
        pml_push(source, indices->initial, pml_number_new(source, i, expr->first));
    pml_push(source, plain->indices, indices);
    pml_push(source, plain->units, pml_new(source, PmlUnit, .variable = indices));
    return false;
}

static void add_process(Rewriter *rewriter, const PmlProcess *original, PmlPlain *plain)
{
    PmlSource *source = rewriter->source;
    PmlProcess *process = rewriter->process =
        memcpy(pml_allocate(source, sizeof *process), original, sizeof *process);
    process->body = (PmlSequence){0};
    process->labels = (PmlLabels){0};
    process->variables = rewriter->temporaries = (PmlVariables){0};
    pml_each (variable, original->variables)
        pml_push(source, process->variables, variable);
    if (!rewriter->purpose->keeps_exclusive)
        process->receives_alone = process->sends_alone = (PmlExprs){0};
    pml_copy_sequence(rewriter, &original->body, &process->body);
    if (source->halted)
        return;
    pml_place_labels(rewriter);
    pml_order_options(rewriter, &process->body);
    pml_push(source, plain->processes, process);
    pml_push(source, plain->units, pml_new(source, PmlUnit, .process = process));
}

PmlPlain *pml_make_plain(PmlModel *model, const PmlPurpose *purpose, const LtlBudget *budget,
                         GPtrArray *report, GError **error)
{
    PmlSource *source = model->source;
    pml_source_begin(source, budget, report);
    g_autoptr(GHashTable) watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) messages = g_hash_table_new(NULL, NULL),
                          labels = g_hash_table_new(NULL, NULL);
    Rewriter rewriter = {source,  model,    purpose,         pml_has_rendezvous(model),
                         watched, messages, .labels = labels};
    pml_each (process, model->processes)
        pml_process_has(process, note_watched, watched);
    if (purpose->claim)
        pml_process_has(purpose->claim, note_watched, watched);
    if (purpose->company)
        pml_process_has(purpose->company, note_watched, watched);

    PmlPlain *plain = pml_new(source, PmlPlain, .model = model);
    PmlUnit *own = pml_new(source, PmlUnit, 0);
    pml_push(source, plain->units, own);
    pml_each (process, model->processes)
        pml_process_has(process, add_indices, plain);
    if (purpose->claim)
        pml_process_has(purpose->claim, add_indices, plain);
    pml_each (unit, model->units) {
        if (unit->variable)
            pml_note_channel(&rewriter, unit->variable);
        if (!unit->process)
            pml_push(source, plain->units, unit);
        else if (unit->process->kind != PML_TRACE || purpose->keeps_trace)
            add_process(&rewriter, unit->process, plain);
    }
    if (purpose->claim)
        add_process(&rewriter, purpose->claim, plain);
    own->variable = rewriter.shared;
    return pml_report_check(report, error) ? plain : NULL;
}
