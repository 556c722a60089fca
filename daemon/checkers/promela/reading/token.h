/* Splits Promela into tokens at the same places as SPIN's own lexer. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TOKEN_END,
    TOKEN_SPACE, /* or a comment; only token_scan gives it */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_SIGN, /* `::` or one other character */
    TOKEN_C,    /* a part of embedded C */
} TokenKind;

/* An array of these ends with a TOKEN_END, so the token after any other may be read. */
typedef struct {
    TokenKind kind;
    const char *text;
    const char *space; /* what stands before it: white space and `# LINE "FILE"` marks */
    unsigned file, line;
} Token;

/* The kind of the token that starts at *at, which is moved past it. */
TokenKind token_scan(const char **at);

bool token_is(const Token *token, const char *text);
/* `words` has a space on either side of each word. */
bool token_among(const Token *token, const char *words);
bool word_among(const char *word, const char *words);
/* A keyword of Promela, or a variable that SPIN declares. */
bool word_is_reserved(const char *word);

/* The first `{` from `token` on, or the TOKEN_END. */
const Token *token_body(const Token *token);
/* The bracket that closes `open`, or the TOKEN_END. */
const Token *token_closer(const Token *open);
/* The tokens from `first` up to `end`, without marks or outer white space. */
char *tokens_text(const Token *first, const Token *end);
