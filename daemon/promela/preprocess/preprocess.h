/* The C preprocessor, as SPIN has it run over a model. It is our own because each token must
 * remember the line, the column and the macro that it came from. */
#pragma once

#include "promela/text/source.h"

/* The value of a definition for false: 0 to both #if and Promela, and undefined to #ifdef. */
#define PML_SWITCHED_OFF "false"

typedef struct {
    const char *name, *value;
} PmlDefinition;

typedef struct {
    const char *path;
    /* The text of a submitted file, which the caller frees. */
    char *(*read)(const char *path, void *data, GError **error);
    void *data;
    /* They replace the model's own #define and #undef of their names. */
    const PmlDefinition *definitions;
    unsigned definition_count;
    const char *formula; /* a test's own, which may use the model's macros; or NULL */
    bool graded;         /* no macro may replace the formula's operators and constants */
    bool allow_c;
} PmlRequest;

typedef struct {
    const PmlToken *first, *end; /* first[-1] and *end may be read */
} PmlTokens;

typedef struct {
    PmlTokens model, formula;
    PmlTokens typed_formula; /* before macros */
} PmlText;

/* Fails only if the model's own file cannot be read; other faults are diagnostics. */
bool pml_preprocess(PmlSource *source, const PmlRequest *request, PmlText *text, GError **error);
/* The tokens of a text that has no directives or macros. */
PmlTokens pml_tokens_of(PmlSource *source, PmlFile *file);
/* Moves an array of PmlToken into the source, between PML_TOKEN_ENDs: one before, and three
 * after, so that a parser may look two tokens ahead wherever it stands. */
PmlTokens pml_keep_tokens(PmlSource *source, GArray *tokens, guint32 end);
