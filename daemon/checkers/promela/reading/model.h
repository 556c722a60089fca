/* A preprocessed model: its tokens, and where its claims are. SPIN does the real parsing. */
#pragma once

#include "checkers/promela/reading/preprocess.h"
#include "checkers/promela/reading/token.h"
#include "spind/fault.h"

typedef enum { BLOCK_LTL, BLOCK_NEVER, BLOCK_TRACE } BlockKind;

typedef struct {
    BlockKind kind;
    const char *name; /* as SPIN numbers unnamed ones; "trace" or "notrace" for those */
    const Token *first, *open, *close;
} Block;

typedef struct {
    GStringChunk *strings;
    GPtrArray *files;      /* the user's name for each Token.file */
    GArray *tokens;        /* of Token */
    GArray *formula;       /* of Token: the inline formula after macros; NULL without one */
    GArray *blocks;        /* of Block, in order */
    GHashTable *macros;    /* each macro that the model ever defines -> its last #define line */
    GHashTable *proctypes; /* names */
    GHashTable *names;     /* every name outside ltl blocks */
    GPtrArray *labels;     /* of Token: those outside claims */
    bool has_c, has_typedef;
} Model;

#define model_tokens(model) (&g_array_index((model)->tokens, Token, 0))
/* NOLINTBEGIN(bugprone-macro-parentheses): `block` is being declared */
#define model_each_block(block, model)                                                             \
    for (const Block *block = (Block *)(model)->blocks->data;                                      \
         block < (Block *)(model)->blocks->data + (model)->blocks->len; block++)
/* NOLINTEND(bugprone-macro-parentheses) */

Model *model_load(Job *job, const ModelRequest *request, GError **error);
/* The part of model_load that follows the preprocessor, whose output is `text`. */
Model *model_read(const GPtrArray *sources, const ModelRequest *request, const char *text,
                  GError **error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* Appends the tokens of `text`, with their TOKEN_END, to an array of Token. */
void model_scan(Model *model, const char *text, GArray *tokens);
/* Appends to `labels` the labels from `first` up to `end`. */
void model_find_labels(const Model *model, const Token *first, const Token *end, GPtrArray *labels);
/* The first of `labels` that starts with `prefix`, or NULL. */
const Token *labels_find(const GPtrArray *labels, const char *prefix);

/* "FILE:LINE" */
char *model_place(const Model *model, const Token *token);
/* Sets an error that reads "FILE:LINE: cause", and returns false. */
bool model_refuse(const Model *model, const Token *token, Fault code, GError **error,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);
