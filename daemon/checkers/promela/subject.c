#include "checkers/promela/subject.h"

#include "checkers/promela/reading/screen.h"
#include "checkers/promela/short_cuts.h"
#include "checkers/promela/wording.h"

#include <string.h>

/* A range of the subject's tokens. */
typedef struct {
    guint first, end;
} Span;

static bool keeps(const Model *model, const Block *block, const Property *property)
{
    if (block->kind != BLOCK_TRACE)
        return block == property->never;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    model_find_labels(model, block->open, block->close, labels);
    return property->goal == GOAL_SAFETY ||
           (property->goal == GOAL_ACCEPTANCE && labels_find(labels, "accept")) ||
           (property->goal == GOAL_PROGRESS && labels_find(labels, "progress"));
}

/* Leaves out the other claims, and the keywords `hidden` and `local`, with which a model tells
 * SPIN to overlook a variable. The space around them stays, so lines keep their numbers. */
static Span copy_model(Subject *subject, const Property *property)
{
    Model *model = subject->model;
    g_autoptr(GString) space = g_string_new(NULL);
    const Block *block = (Block *)model->blocks->data, *end = block + model->blocks->len;
    bool kept = true;
    Span claim = {0};
    for (guint i = 0; i < model->tokens->len; i++) {
        const Token *token = model_tokens(model) + i;
        if (block < end && token == block->first) {
            kept = keeps(model, block, property);
            claim.first = block == property->never ? subject->tokens->len : claim.first;
        }
        g_string_append(space, token->space);
        if (kept && !token_among(token, " hidden local ")) {
            Token copy = *token;
            copy.space = g_string_chunk_insert_const(model->strings, space->str);
            g_array_append_val(subject->tokens, copy);
            g_string_truncate(space, 0);
        }
        if (block < end && token == block->close) {
            claim.end = block == property->never ? subject->tokens->len : claim.end;
            kept = true;
            block++;
        }
    }
    return claim;
}

/* It comes last, since a remote reference must follow its proctype. */
static Span append_claim(Subject *subject, const char *text)
{
    GArray *tokens = subject->tokens;
    g_array_set_size(tokens, tokens->len - 1);
    Span claim = {.first = tokens->len};
    model_scan(subject->model, text, tokens);
    claim.end = tokens->len - 1;
    for (guint i = claim.first; i < tokens->len; i++)
        subject_tokens(subject)[i].file = subject->claim_file;
    g_autofree char *mark = g_strdup_printf("\n# 1 \"" SOURCE_PREFIX "%u\"\n", subject->claim_file);
    subject_tokens(subject)[claim.first].space =
        g_string_chunk_insert(subject->model->strings, mark);
    return claim;
}

static void surround(Subject *subject, Token *token, const char *before, const char *after)
{
    g_autofree char *text = g_strconcat(before, token->text, after, NULL);
    token->text = g_string_chunk_insert(subject->model->strings, text);
}

static bool has_label(const GPtrArray *labels, const char *name)
{
    for (guint i = 0; i < labels->len; i++)
        if (token_is(labels->pdata[i], name))
            return true;
    return false;
}

/* pan takes any label that starts with `accept` for a part of the claim. Embedded C knows variables
 * by name; otherwise renaming every such name is harmless, and covers labels passed to inlines. */
static void rename_accept_labels(Subject *subject, Span claim)
{
    Token *tokens = subject_tokens(subject);
    const Model *model = subject->model;
    for (guint i = 1; i < subject->tokens->len; i++) {
        if (tokens[i].kind != TOKEN_NAME || !g_str_has_prefix(tokens[i].text, "accept"))
            continue;
        bool claim_label = i >= claim.first && i < claim.end &&
                           (token_is(&tokens[i - 1], "goto") || token_is(&tokens[i + 1], ":")) &&
                           !g_hash_table_contains(model->proctypes, tokens[i].text);
        if (claim_label ? !subject->cycles
                        : !model->has_c || has_label(model->labels, tokens[i].text))
            surround(subject, &tokens[i], WORDING_INERT_PREFIX, "");
    }
}

/* The inlines that a span calls, directly or not, as a set of their `inline` tokens. */
static GHashTable *inlines_called(const Token *tokens, Span span)
{
    g_autoptr(GHashTable) uncalled = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Token *token = tokens; token->kind != TOKEN_END; token++)
        if (token_is(token, "inline"))
            g_hash_table_insert(uncalled, (char *)token[1].text, (void *)token);
    GHashTable *called = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(Span));
    g_array_append_val(spans, span);
    for (guint s = 0; s < spans->len; s++)
        for (guint i = g_array_index(spans, Span, s).first; i < g_array_index(spans, Span, s).end;
             i++) {
            const Token *keyword = g_hash_table_lookup(uncalled, tokens[i].text);
            if (!keyword)
                continue;
            g_hash_table_remove(uncalled, tokens[i].text);
            g_hash_table_add(called, (void *)keyword);
            Span body = {keyword - tokens, token_closer(token_body(keyword)) - tokens};
            g_array_append_val(spans, body);
        }
    return called;
}

static bool starts_process(const Token *first, const Token *end)
{
    while (first < end && !token_is(first, "run"))
        first++;
    return first < end;
}

/* `pan -A` would also silence the claim's assertions and the check of array bounds. */
static void silence_assertions(Subject *subject, Span claim)
{
    Token *tokens = subject_tokens(subject);
    g_autoptr(GHashTable) of_claim = inlines_called(tokens, claim);
    for (guint i = 0; i + 1 < subject->tokens->len; i++) {
        if (i == claim.first && claim.end > i)
            i = claim.end - 1;
        else if (g_hash_table_contains(of_claim, &tokens[i]))
            i = token_closer(token_body(&tokens[i])) - tokens;
        if (!token_is(&tokens[i], "assert"))
            continue;
        Token *last = token_is(&tokens[i + 1], "(") ? (Token *)token_closer(&tokens[i + 1]) : NULL;
        if (last && starts_process(&tokens[i], last)) {
            surround(subject, last, "", " || 1");
        } else {
            surround(subject, &tokens[i], "", " 1 || ");
            tokens[i].kind = TOKEN_SIGN;
        }
    }
}

static bool needs_cycles(const Model *model, const Property *property)
{
    if (property->goal != GOAL_NEVER)
        return property->goal == GOAL_LTL ? property->claim_cycles : property->goal != GOAL_SAFETY;
    for (const Token *token = property->never->open; token < property->never->close; token++)
        if (g_str_has_prefix(token->text, "accept"))
            return true;
    return labels_find(model->labels, "accept");
}

Subject *subject_new(const Job *job, Model *model, const Property *property, GError **error)
{
    g_autoptr(Subject) subject = g_new(Subject, 1);
    bool cycles = needs_cycles(model, property);
    /* Any finite run starts a fair one, so fairness matters to cycles alone. */
    *subject = (Subject){.model = model,
                         .goal = property->goal,
                         .tokens = g_array_new(false, false, sizeof(Token)),
                         .claim_file = model->files->len,
                         .place = g_strdup(property->place),
                         .cycles = cycles,
                         .fair = property->fair && cycles};
    Span claim = copy_model(subject, property);
    if (!screen_tokens(model, subject_tokens(subject), job->site->config->embedded_c, error))
        return NULL;
    if (property->claim)
        claim = append_claim(subject, property->claim);
    short_cuts_judge(subject, property);
    if (subject->goal != GOAL_SAFETY)
        silence_assertions(subject, claim);
    if (subject->goal != GOAL_SAFETY && subject->goal != GOAL_ACCEPTANCE)
        rename_accept_labels(subject, claim);
    return g_steal_pointer(&subject);
}

void subject_free(Subject *subject)
{
    g_array_unref(subject->tokens);
    g_free(subject->place);
    g_free(subject);
}

char *subject_place(const Subject *subject, unsigned file, unsigned line)
{
    if (file >= subject->claim_file && subject->place)
        return g_strdup(subject->place);
    return model_place(subject->model,
                       &(Token){.file = file < subject->claim_file ? file : 0, .line = line});
}
