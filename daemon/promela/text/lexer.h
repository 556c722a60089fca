/* Splits a file into tokens, for the preprocessor and for Promela alike. */
#pragma once

#include "promela/text/source.h"

typedef struct {
    PmlSource *source;
    PmlFile *file;
    const char *at;
    bool in_directive; /* a line break then gives PML_TOKEN_END, and is not passed */
    bool skipping;     /* in a part that #if leaves out */
} PmlLexer;

PmlToken pml_lex(PmlLexer *lexer);
/* The length and kind of the token that starts at `at`, which is no white space or comment. */
size_t pml_scan(const char *at, PmlTokenKind *kind);
bool pml_is_name(const char *text);
