#include "checkers/grading/promela/fingerprint.h"

#include "checkers/grading/print.h"
#include "checkers/grading/promela/probe.h"
#include "promela/text/place.h"

typedef struct {
    const PmlModel *model;
    const cJSON *own;
    GHashTable *colours; /* variable -> the kinds of statement that use it */
    guint32 shape;       /* of the statement at hand */
    Print print;
} Printer;

static guint32 hash_expr(const Printer *printer, const PmlExpr *expr)
{
    guint32 hash = print_mix(1, expr->kind);
    if (expr->kind == PML_CONSTANT)
        return print_mix(hash, expr->constant ? G_MAXUINT32 : (guint32)expr->value);
    if (expr->kind == PML_VARIABLE || expr->kind == PML_FIELD)
        hash = print_mix(print_mix(hash, !expr->variable->owner),
                         GPOINTER_TO_UINT(g_hash_table_lookup(printer->colours, expr->variable)));
    bool binary = expr->kind == PML_BINARY, mirrored = binary && pml_among(expr->op, " > >= ");
    if (expr->op && expr->kind != PML_AT)
        hash = print_mix(hash, g_str_hash(!mirrored ? expr->op : expr->op[1] ? "<=" : "<"));
    bool unordered = binary && pml_among(expr->op, " == != && || + * & | ^ ");
    guint32 sum = 0, position = mirrored;
    pml_each (operand, expr->operands) {
        sum += print_mix(hash_expr(printer, operand), unordered ? 0 : position);
        position = binary ? !position : position + 1;
    }
    return print_mix(hash, sum);
}

/* Of a compound statement, only its head and how its options start. */
static guint32 hash_stmt(const Printer *printer, const PmlStmt *stmt)
{
    guint32 hash = print_mix(2, stmt->kind), options = 0;
    if (stmt->kind != PML_GOTO && stmt->kind != PML_PRINT && stmt->op)
        hash = print_mix(hash, g_str_hash(stmt->op));
    pml_each (operand, stmt->operands)
        hash = print_mix(hash, hash_expr(printer, operand));
    pml_each (branch, stmt->branches)
        options += branch->count ? hash_stmt(printer, branch->at[0]) : 0;
    return print_mix(hash, options);
}

static bool colour_variable(const PmlExpr *expr, void *data)
{
    Printer *printer = data;
    if (expr->kind == PML_VARIABLE || expr->kind == PML_FIELD) {
        guint32 colour = GPOINTER_TO_UINT(g_hash_table_lookup(printer->colours, expr->variable));
        g_hash_table_insert(printer->colours, expr->variable,
                            GUINT_TO_POINTER(colour | printer->shape));
    }
    return false;
}

static bool colour_stmt(const PmlStmt *stmt, void *data)
{
    Printer *printer = data;
    printer->shape = stmt->kind == PML_PRINT ? 0 : 1U << stmt->kind;
    pml_find_among(&stmt->operands, colour_variable, printer);
    return false;
}

static void add_feature(Printer *printer, const PmlStmt *stmt, guint32 hash)
{
    PmlPlace place = pml_place(printer->model->source, stmt->first->site);
    if (variant_is_own(printer->model, stmt->first, printer->own))
        print_add(&printer->print, hash, place.file->path, place.line, place.start);
}

static void add_sequence(Printer *printer, const PmlSequence *sequence)
{
    guint32 next = 0;
    for (unsigned i = sequence->count; i-- > 0 && printer->print.count < PRINT_MOST_FEATURES;) {
        const PmlStmt *stmt = sequence->at[i];
        if (stmt->kind == PML_PRINT || stmt->kind == PML_DECLARE)
            continue;
        guint32 hash = hash_stmt(printer, stmt);
        add_feature(printer, stmt, hash);
        if (next)
            add_feature(printer, stmt, print_mix(hash, next));
        next = hash;
        pml_each (branch, stmt->branches)
            add_sequence(printer, branch);
    }
}

cJSON *fingerprint_answer(Job *job)
{
    g_autofree char *path = path_resolve(job->entry, json_text_or_empty(job->task, "model"));
    g_autoptr(PmlModel) model =
        path ? probe_read(&(Specimen){.job = job, .path = path}, NULL, NULL) : NULL;
    const cJSON *own = json_get(job->spec, "own");
    if (!model || !cJSON_IsString(json_first(own)))
        return NULL;
    g_autoptr(GHashTable) colours = g_hash_table_new(NULL, NULL);
    Printer printer = {model, own, colours, .print = print_begin(job)};
    pml_each (process, model->processes)
        pml_find_stmt(&process->body, colour_stmt, &printer);
    pml_each (process, model->processes)
        add_sequence(&printer, &process->body);
    return print_end(&printer.print);
}
