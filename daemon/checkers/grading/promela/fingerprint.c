#include "checkers/grading/promela/fingerprint.h"

#include "checkers/grading/promela/probe.h"
#include "promela/text/place.h"

#define MOST_FEATURES 5000
#define LONGEST_LINE 400

typedef struct {
    const PmlModel *model;
    const cJSON *own;
    GHashTable *template_lines;
    GHashTable *colours; /* variable -> the kinds of statement that use it */
    guint32 shape;       /* of the statement at hand */
    cJSON *features;
    int count;
} Printer;

static char *squeeze(const char *line)
{
    GString *squeezed = g_string_new(NULL);
    for (; *line && *line != '\n' && squeezed->len < LONGEST_LINE; line++)
        if (!g_ascii_isspace(*line) && *line != ';')
            g_string_append_c(squeezed, *line);
    return g_string_free(squeezed, false);
}

cJSON *fingerprint_template(const Job *job)
{
    cJSON *lines = cJSON_CreateArray();
    json_each (path, json_get(job->spec, "templates")) {
        GBytes *content = cJSON_IsString(path) ? files_get(job->files, path->valuestring) : NULL;
        for (const char *line = content ? g_bytes_get_data(content, NULL) : NULL; line;
             line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL) {
            g_autofree char *squeezed = squeeze(line);
            json_append_text(lines, squeezed);
        }
    }
    return lines;
}

static guint32 mix(guint32 hash, guint32 value)
{
    hash = (hash ^ value) * 0x9E3779B1U;
    return (hash ^ hash >> 15) * 0x85EBCA77U + 1;
}

static guint32 hash_expr(const Printer *printer, const PmlExpr *expr)
{
    guint32 hash = mix(1, expr->kind);
    if (expr->kind == PML_CONSTANT)
        return mix(hash, expr->constant ? G_MAXUINT32 : (guint32)expr->value);
    if (expr->kind == PML_VARIABLE || expr->kind == PML_FIELD)
        hash = mix(mix(hash, !expr->variable->owner),
                   GPOINTER_TO_UINT(g_hash_table_lookup(printer->colours, expr->variable)));
    bool binary = expr->kind == PML_BINARY, mirrored = binary && pml_among(expr->op, " > >= ");
    if (expr->op && expr->kind != PML_AT)
        hash = mix(hash, g_str_hash(!mirrored ? expr->op : expr->op[1] ? "<=" : "<"));
    bool unordered = binary && pml_among(expr->op, " == != && || + * & | ^ ");
    guint32 sum = 0, position = mirrored;
    pml_each (operand, expr->operands) {
        sum += mix(hash_expr(printer, operand), unordered ? 0 : position);
        position = binary ? !position : position + 1;
    }
    return mix(hash, sum);
}

/* Of a compound statement, only its head and how its options start. */
static guint32 hash_stmt(const Printer *printer, const PmlStmt *stmt)
{
    guint32 hash = mix(2, stmt->kind), options = 0;
    if (stmt->kind != PML_GOTO && stmt->kind != PML_PRINT && stmt->op)
        hash = mix(hash, g_str_hash(stmt->op));
    pml_each (operand, stmt->operands)
        hash = mix(hash, hash_expr(printer, operand));
    pml_each (branch, stmt->branches)
        options += branch->count ? hash_stmt(printer, branch->at[0]) : 0;
    return mix(hash, options);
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
    if (printer->count >= MOST_FEATURES ||
        !variant_is_own(printer->model, stmt->first, printer->own))
        return;
    g_autofree char *line = squeeze(place.start);
    if (g_hash_table_contains(printer->template_lines, line))
        return;
    bool shown = strcmp(place.file->path, json_first(printer->own)->valuestring) == 0;
    cJSON_AddItemToArray(printer->features, cJSON_CreateNumber(hash));
    cJSON_AddItemToArray(printer->features, cJSON_CreateNumber(shown ? place.line : 0));
    printer->count++;
}

static void add_sequence(Printer *printer, const PmlSequence *sequence)
{
    guint32 next = 0;
    for (unsigned i = sequence->count; i-- > 0 && printer->count < MOST_FEATURES;) {
        const PmlStmt *stmt = sequence->at[i];
        if (stmt->kind == PML_PRINT || stmt->kind == PML_DECLARE)
            continue;
        guint32 hash = hash_stmt(printer, stmt);
        add_feature(printer, stmt, hash);
        if (next)
            add_feature(printer, stmt, mix(hash, next));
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
    g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (line, json_get(job->task, "template_lines"))
        if (cJSON_IsString(line))
            g_hash_table_add(lines, line->valuestring);
    g_autoptr(GHashTable) colours = g_hash_table_new(NULL, NULL);
    Printer printer = {model, own, lines, colours, .features = cJSON_CreateArray()};
    pml_each (process, model->processes)
        pml_find_stmt(&process->body, colour_stmt, &printer);
    pml_each (process, model->processes)
        add_sequence(&printer, &process->body);
    return printer.features;
}
