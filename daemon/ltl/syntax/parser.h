/* What the two halves of the parser share: parse.c reads operators, operand.c reads names. Their
 * functions return NULL or false with the error set. */
#pragma once

#include "ltl/syntax/lexer.h"

typedef struct {
    /* In Promela mode this is a scratch pool whose atoms are operands like `a[i]` or `len(q)`.
     * Whole conditions are made of them at the end. */
    LtlPool *pool;
    Source source;
    const Token *token; /* the next one */
    unsigned depth;
    unsigned operators;
    unsigned polls;  /* of the checks for undefined arithmetic */
    bool arrow_open; /* the innermost parenthesis holds a `->`, so a `:` may end its branch */
    bool surprising;
    GError **error;
} Parser;

const Ltl *parser_expression(Parser *parser);

/* Takes the next token if it is this punctuation. */
bool parser_accept(Parser *parser, char punctuation);

/* Fails with "expected WHAT" at the next token. */
const Ltl *parser_expected(Parser *parser, const char *what);

/* Takes the `)` or `]` that closes OPENING. */
bool parser_close(Parser *parser, const Token *opening);

/* Reads a predicate, or a Promela operand that starts with a name. */
const Ltl *operand_read(Parser *parser);

/* Reads the `x` of `(c -> v : x)`, given the implication before the colon. */
const Ltl *operand_read_conditional(Parser *parser, const Ltl *implication);
