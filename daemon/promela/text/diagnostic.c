#include "promela/text/diagnostic.h"

#include "promela/text/place.h"
#include "spind/text.h"

#define LONGEST_MESSAGE 400
#define EXCERPT_MARGIN 100 /* bytes on either side of the caret */
#define MOST_CALLS_SHOWN 3
#define LONGEST_SPELT_NAME 40

static void diagnostic_free(void *data)
{
    PmlDiagnostic *diagnostic = data;
    g_free(diagnostic->message);
    g_free(diagnostic->file);
    g_free(diagnostic->excerpt);
    g_ptr_array_unref(diagnostic->notes);
    g_free(diagnostic);
}

GPtrArray *pml_report_new(void)
{
    return g_ptr_array_new_with_free_func(diagnostic_free);
}

static int compare(const void *left, const void *right)
{
    const PmlDiagnostic *a = *(PmlDiagnostic *const *)left, *b = *(PmlDiagnostic *const *)right;
    return a->severity != b->severity ? (int)a->severity - (int)b->severity
                                      : (a->order > b->order) - (a->order < b->order);
}

void pml_report_sort(GPtrArray *report)
{
    g_ptr_array_sort(report, compare);
}

char *pml_diagnostic_place(const PmlDiagnostic *diagnostic)
{
    if (diagnostic->line)
        return g_strdup_printf("%s:%u:%u", diagnostic->file, diagnostic->line, diagnostic->column);
    return diagnostic->column
               ? g_strdup_printf("%s: column %u", diagnostic->file, diagnostic->column)
               : g_strdup(diagnostic->file);
}

bool pml_report_check(const GPtrArray *report, GError **error)
{
    for (guint i = 0; i < report->len; i++) {
        const PmlDiagnostic *diagnostic = report->pdata[i];
        if (diagnostic->severity != PML_ERROR)
            continue;
        g_autofree char *place = pml_diagnostic_place(diagnostic);
        return fault(error, diagnostic->fault, "%s: %s", place, diagnostic->message);
    }
    return true;
}

static void set_place(PmlDiagnostic *diagnostic, PmlPlace place, size_t length)
{
    const char *start = place.at - MIN(place.at - place.start, EXCERPT_MARGIN), *end = place.at;
    while (*end && *end != '\n' && end < place.at + EXCERPT_MARGIN)
        end++;
    diagnostic->line = place.file->has_lines ? place.line : 0;
    diagnostic->column = pml_column(place);
    diagnostic->excerpt = g_strdelimit(g_utf8_make_valid(start, end - start), "\t", ' ');
    diagnostic->caret = pml_column((PmlPlace){.start = start, .at = place.at}) - 1;
    end = place.at + MIN((size_t)(end - place.at), length);
    diagnostic->length = MAX(pml_column((PmlPlace){.start = place.at, .at = end}) - 1, 1);
}

static PmlDiagnostic *diagnostic_new(PmlSource *source, PmlSeverity severity, const PmlToken *token,
                                     const char *message)
{
    PmlPlace place = pml_place(source, token ? token->spelt : 0);
    PmlDiagnostic *diagnostic = g_new(PmlDiagnostic, 1);
    *diagnostic = (PmlDiagnostic){.severity = severity,
                                  .message = text_excerpt(message, LONGEST_MESSAGE),
                                  .file = g_strdup(place.file->path),
                                  .notes = pml_report_new()};
    if (token)
        set_place(diagnostic, place, strlen(token->text));
    return diagnostic;
}

void pml_note(PmlSource *source, PmlDiagnostic *diagnostic, const PmlToken *token,
              const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    if (diagnostic)
        g_ptr_array_add(diagnostic->notes, diagnostic_new(source, PML_NOTE, token, message));
}

/* The caret is where the token is spelt, so these lead from there to where it took effect. */
static void note_origin(PmlSource *source, PmlDiagnostic *diagnostic, const PmlToken *token)
{
    if (token->use_length && token->spelt - token->use >= token->use_length) {
        const char *use = pml_place(source, token->use).at;
        g_autofree char *name = g_strndup(use, MIN(strcspn(use, "( \t\n"), token->use_length));
        pml_note(source, diagnostic, &(PmlToken){.text = name, .spelt = token->use},
                 "in the macro %s, which is used here", name);
    }
    for (int calls = 0; token->call; token = token->call)
        if (calls++ < MOST_CALLS_SHOWN)
            pml_note(source, diagnostic, token->call, "in the inline %s, which is called here",
                     token->call->text);
    diagnostic->order = token->site;
}

static bool repeats(const GPtrArray *report, const PmlDiagnostic *diagnostic)
{
    for (guint i = 0; i < report->len; i++) {
        const PmlDiagnostic *other = report->pdata[i];
        if (other->line == diagnostic->line && other->column == diagnostic->column &&
            other->severity == diagnostic->severity && strcmp(other->file, diagnostic->file) == 0 &&
            (other->column || strcmp(other->message, diagnostic->message) == 0))
            return true;
    }
    return false;
}

static PmlDiagnostic *add(PmlSource *source, PmlSeverity severity, const PmlToken *token,
                          const char *message)
{
    PmlDiagnostic *diagnostic = diagnostic_new(source, severity, token, message);
    if (repeats(source->report, diagnostic)) {
        diagnostic_free(diagnostic);
        return NULL;
    }
    if (token)
        note_origin(source, diagnostic, token);
    g_ptr_array_add(source->report, diagnostic);
    return diagnostic;
}

PmlDiagnostic *pml_fault(PmlSource *source, Fault code, const PmlToken *token, const char *format,
                         ...)
{
    if (source->halted)
        return NULL;
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    PmlDiagnostic *diagnostic = add(source, PML_ERROR, token, message);
    if (diagnostic)
        diagnostic->fault = code;
    source->halted = ++source->errors >= PML_MAX_ERRORS;
    return diagnostic;
}

PmlDiagnostic *pml_warn(PmlSource *source, const PmlToken *token, const char *format, ...)
{
    if (source->halted || source->warnings++ >= PML_MAX_WARNINGS)
        return NULL;
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    return add(source, PML_WARNING, token, message);
}

/* Twice the number of letters to add, drop, replace or swap; a letter of the other case costs 1. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned cost[LONGEST_SPELT_NAME + 1][LONGEST_SPELT_NAME + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            if (!i || !j) {
                cost[i][j] = 2 * (i + j);
                continue;
            }
            unsigned change =
                (a[i - 1] != b[j - 1]) + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            cost[i][j] = MIN(cost[i - 1][j - 1] + change, MIN(cost[i - 1][j], cost[i][j - 1]) + 2);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 2);
        }
    return cost[a_length][b_length];
}

void pml_spelling_try(PmlSpelling *spelling, const char *candidate)
{
    size_t length = strlen(spelling->name), other = strlen(candidate);
    if (MAX(length, other) > LONGEST_SPELT_NAME || MAX(length, other) - MIN(length, other) > 2)
        return;
    unsigned distance = g_ascii_strcasecmp(spelling->name, candidate) == 0
                            ? strcmp(spelling->name, candidate) != 0
                            : edit_distance(spelling->name, length, candidate, other);
    unsigned allowed = length >= 6 ? 4 : length >= 3 ? 2 : 1;
    bool better = !spelling->best || distance < spelling->distance ||
                  (distance == spelling->distance && strcmp(candidate, spelling->best) < 0);
    if (distance && distance <= allowed && better) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}
