/* Splits a formula into tokens, reading typographic signs as the clean ones. */
#pragma once

#include "ltl/formula.h"

typedef enum {
    TOKEN_END,
    TOKEN_NAME, /* also word operators: that depends on what is declared */
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_OPERATOR, /* `-` is LTL_SUBTRACT */
    TOKEN_PUNCTUATION,
} TokenKind;

typedef struct {
    TokenKind kind;
    LtlOp op;         /* of an operator */
    int32_t number;   /* of a number */
    const char *text; /* owned by the Tokens */
    size_t offset;    /* in bytes, in the source */
    bool spaced;      /* follows white space */
} Token;

typedef struct {
    const char *text;
    size_t *fault_at; /* if set, it gets a fault's offset, and the message names no place */
} Source;

typedef struct {
    Source source;
    GArray *list; /* Token; the last is TOKEN_END */
    GStringChunk *texts;
} Tokens;

/* Clear TOKENS even after a failure. */
bool lexer_split(Tokens *tokens, Source source, GError **error);
void lexer_clear(Tokens *tokens);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tokens, lexer_clear)

/* "column 7" or, in a source of several lines, "line 2, column 7". */
char *lexer_place(const char *source, size_t offset);

/* Sets FAULT_SYNTAX with the place in front of the cause, and returns false. */
bool lexer_fault(GError **error, Source source, size_t offset, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
