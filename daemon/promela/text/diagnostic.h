/* Errors and warnings about a model. They own their text, and so outlive it. */
#pragma once

#include "promela/text/source.h"

#define PML_MAX_ERRORS 20
#define PML_MAX_WARNINGS 20

typedef enum { PML_ERROR, PML_WARNING, PML_NOTE } PmlSeverity;

typedef struct {
    PmlSeverity severity;
    Fault fault; /* of an error */
    char *message;
    char *file;
    unsigned line;          /* 0 in a test's formula, and where the whole model is meant */
    unsigned column;        /* 0 where the whole model is meant */
    char *excerpt;          /* the line, or a part of a long one; NULL without a column */
    unsigned caret, length; /* the characters of the excerpt that are meant, from 0 */
    GPtrArray *notes;       /* of PmlDiagnostic: the uses of macros and inlines, and other places */
    guint32 order;
} PmlDiagnostic;

/* An empty array of PmlDiagnostic. */
GPtrArray *pml_report_new(void);
/* Puts errors before warnings, and each in the order of the text. */
void pml_report_sort(GPtrArray *report);
/* Fails with the first error, as "FILE:LINE:COLUMN: message". */
bool pml_report_check(const GPtrArray *report, GError **error);
/* "FILE:LINE:COLUMN", or as much of it as there is. */
char *pml_diagnostic_place(const PmlDiagnostic *diagnostic);

/* `token` is NULL for the whole model. A repeated diagnostic is dropped, and so is any after the
 * source has halted; the result is NULL then. */
PmlDiagnostic *pml_fault(PmlSource *source, Fault code, const PmlToken *token, const char *format,
                         ...) G_GNUC_PRINTF(4, 5);
PmlDiagnostic *pml_warn(PmlSource *source, const PmlToken *token, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define pml_error(source, ...) pml_fault(source, FAULT_SYNTAX, __VA_ARGS__)
/* An error of a limit, which ends the pass. */
#define pml_halt(source, ...) (pml_fault(source, FAULT_LIMIT, __VA_ARGS__), (source)->halted = true)
/* `diagnostic` may be NULL. */
void pml_note(PmlSource *source, PmlDiagnostic *diagnostic, const PmlToken *token,
              const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Finds the candidate that a mistyped name is nearest to. */
typedef struct {
    const char *name;
    const char *best; /* NULL while none is near enough */
    unsigned distance;
} PmlSpelling;
void pml_spelling_try(PmlSpelling *spelling, const char *candidate);
