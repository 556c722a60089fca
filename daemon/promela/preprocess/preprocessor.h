/* What the parts of the preprocessor share. */
#pragma once

#include "promela/preprocess/preprocess.h"
#include "promela/text/diagnostic.h"
#include "promela/text/lexer.h"

typedef struct PmlMacro {
    const char *name;
    PML_LIST(const char) parameters;
    bool takes_arguments, variadic;
    const PmlToken *body;
    const int *slots; /* for each token of the body, the parameter that it is; or -1 */
    unsigned length;
    bool busy;  /* being expanded, and so not replaced again */
    bool fixed; /* by the request */
} PmlMacro;

typedef struct {
    PmlSource *source;
    const PmlRequest *request;
    GHashTable *files;     /* path -> PmlFile */
    GHashTable *once;      /* the files with #pragma once */
    GArray *lexers;        /* of PmlLexer: the file being read comes last */
    GArray *conditions;    /* the open #if, kept by directives.c */
    GArray *frames;        /* the expansions being read, kept by macros.c */
    GHashTable *unused;    /* the request's definitions that no text has mentioned yet */
    size_t expanded;       /* tokens that macros have given, whether or not they were kept */
    unsigned depth;        /* of arguments within arguments */
    bool spaced, new_line; /* owed to the next token */
} Preprocessor;

/* directives.c */
void pml_directives_start(Preprocessor *pre);
/* NULL with an error if the file cannot be had. */
PmlFile *pml_open_file(Preprocessor *pre, const char *path, GError **error);
void pml_enter_file(Preprocessor *pre, PmlFile *file);
/* The next token of the files, once directives are obeyed. */
PmlToken pml_next_in_file(Preprocessor *pre);

/* macros.c */
void pml_macros_start(Preprocessor *pre);
/* `line` is an array of PmlToken: all that follows `#define`. NULL after an error. */
PmlMacro *pml_macro_new(Preprocessor *pre, const GArray *line);
/* The next token of the files, once macros are replaced too. */
PmlToken pml_next_expanded(Preprocessor *pre);
/* Appends these tokens to an array of PmlToken, with their macros replaced. */
void pml_expand(Preprocessor *pre, const PmlToken *first, size_t count, GArray *into);

/* condition.c: `line` is an array of PmlToken, all that follows `#if`. */
bool pml_condition_holds(Preprocessor *pre, const PmlToken *directive, const GArray *line);
bool pml_is_defined(const char *name);

#define tokens_at(array, index) (&g_array_index(array, PmlToken, index))
#define tokens_new() g_array_sized_new(false, false, sizeof(PmlToken), 8)
