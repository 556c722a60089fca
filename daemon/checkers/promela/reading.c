#include "checkers/promela/reading.h"

#include "checkers/ltl_budget.h"
#include "promela/text/place.h"
#include "spind/formats.h"
#include "spind/text.h"

static void write_diagnostic(const PmlDiagnostic *diagnostic, cJSON *into)
{
    static const char *const SEVERITIES[] = {"error", "warning", "note"};
    json_set_text(into, "severity", SEVERITIES[diagnostic->severity]);
    json_set_text(into, "message", diagnostic->message);
    json_set_text(into, "file", diagnostic->file);
    if (diagnostic->line)
        json_set_number(into, "line", diagnostic->line);
    if (diagnostic->excerpt) {
        json_set_number(into, "column", diagnostic->column);
        json_set_text(into, "source", diagnostic->excerpt);
        json_set_number(into, "caret", diagnostic->caret);
        json_set_number(into, "length", diagnostic->length);
    }
    cJSON *notes = diagnostic->notes->len ? json_set_array(into, "notes") : NULL;
    for (guint i = 0; i < diagnostic->notes->len; i++)
        write_diagnostic(diagnostic->notes->pdata[i], json_append_object(notes));
}

void verdict_diagnose(Verdict *verdict, const GPtrArray *report)
{
    for (guint i = 0; i < report->len; i++) {
        const PmlDiagnostic *diagnostic = report->pdata[i];
        g_autofree char *place = pml_diagnostic_place(diagnostic);
        cJSON *entry = verdict_add_diagnostic(verdict);
        write_diagnostic(diagnostic, entry);
        if (diagnostic->severity == PML_WARNING) {
            g_autofree char *note = g_strdup_printf("%s: warning: %s", place, diagnostic->message);
            json_set_text(entry, "as_note", note);
            verdict_note(verdict, "%s", note);
        } else if (!verdict->file && (diagnostic->line || !diagnostic->column)) {
            verdict_place(verdict, diagnostic->file, diagnostic->line, diagnostic->column);
        }
    }
}

void verdict_place_at(Verdict *verdict, const PmlModel *model, const PmlToken *token)
{
    PmlPlace place = pml_place(model->source, token->site);
    if (place.file->has_lines)
        verdict_place(verdict, place.file->path, place.line, pml_column(place));
}

void pass_start(Pass *pass, Job *job)
{
    pass->clock = stage_clock_start(job, STAGE_GENERATE, "read_promela");
    pass->budget = ltl_budget_of(&pass->clock);
    pass->report = pml_report_new();
}

bool pass_end(Pass *pass, Verdict *verdict, GError **error)
{
    g_autoptr(GPtrArray) report = g_steal_pointer(&pass->report);
    /* The clock has its own words for a time limit. */
    if (!g_error_matches(*error, FAULT, FAULT_LIMIT) || !stage_clock_spent(&pass->clock))
        verdict_diagnose(verdict, report);
    return stage_clock_stop(&pass->clock, error);
}

/* Comments and strings may be in any 8-bit encoding, so only a NUL byte is refused. */
static char *read_file(const char *path, void *job, GError **error)
{
    GBytes *content = job_file(job, path, error);
    if (!content)
        return NULL;
    size_t size;
    const char *bytes = g_bytes_get_data(content, &size);
    if (size && memchr(bytes, '\0', size) && !text_check_utf8(content, path, error))
        return NULL;
    return format_promela_plain(size ? bytes : "");
}

PmlModel *reading_load(Job *job, const cJSON *check, Verdict *verdict, GError **error)
{
    g_autoptr(GArray) definitions = g_array_new(false, false, sizeof(PmlDefinition));
    json_each (define, json_get(check, "defines"))
        g_array_append_val(definitions, ((PmlDefinition){define->string, define->valuestring}));
    const char *typed = json_text(check, "formula");
    g_autofree char *formula = typed ? format_promela_plain(typed) : NULL;
    PmlRequest request = {.path = json_text(check, "model"),
                          .read = read_file,
                          .data = job,
                          .definitions = (PmlDefinition *)definitions->data,
                          .definition_count = definitions->len,
                          .formula = formula ? g_strdelimit(formula, "\n", ' ') : NULL,
                          .graded = json_flag(check, "graded"),
                          .allow_c = job->site->config->embedded_c};
    Pass pass;
    pass_start(&pass, job);
    g_autoptr(PmlModel) model = pml_read(&request, &pass.budget, pass.report, error);
    return pass_end(&pass, verdict, error) ? g_steal_pointer(&model) : NULL;
}

cJSON *reading_model_of(const cJSON *check)
{
    cJSON *model = cJSON_CreateObject();
    json_set_text(model, "model", json_text(check, "model"));
    if (json_first(json_get(check, "defines")))
        json_set_copy(model, "defines", json_get(check, "defines"));
    return model;
}

bool reading_has_label(const PmlModel *model, const char *prefix)
{
    pml_each (process, model->processes)
        if (pml_find_label(&process->labels, prefix))
            return true;
    return false;
}
