#include "checkers/promela/subject.h"

#include "checkers/promela/option_labels.h"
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

/* For each token, whether it is in the claim or in an inline that the claim calls. */
static bool *claim_tokens(const Subject *subject, Span claim)
{
    const Token *tokens = subject_tokens(subject);
    g_autoptr(GHashTable) uncalled = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Token *token = tokens; token->kind != TOKEN_END; token++)
        if (token_is(token, "inline"))
            g_hash_table_insert(uncalled, (char *)token[1].text, (void *)token);
    bool *of_claim = g_new0(bool, subject->tokens->len);
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(Span));
    g_array_append_val(spans, claim);
    for (guint s = 0; s < spans->len; s++) {
        Span span = g_array_index(spans, Span, s);
        for (guint i = span.first; i < span.end; i++) {
            of_claim[i] = true;
            const Token *keyword = g_hash_table_lookup(uncalled, tokens[i].text);
            if (!keyword)
                continue;
            g_hash_table_remove(uncalled, tokens[i].text);
            Span body = {keyword - tokens, token_closer(token_body(keyword)) - tokens};
            g_array_append_val(spans, body);
        }
    }
    return of_claim;
}

static bool is_accept_label(const Subject *subject, const Token *token)
{
    return token->kind == TOKEN_NAME && g_str_has_prefix(token->text, "accept") &&
           (token_is(token - 1, "goto") || token_is(token + 1, ":")) &&
           !g_hash_table_contains(subject->model->proctypes, token->text);
}

/* pan takes any label that starts with `accept` for a part of the claim. Embedded C knows variables
 * by name; otherwise renaming every such name is harmless, and covers labels passed to inlines. */
static void rename_accept_labels(Subject *subject, const bool *of_claim)
{
    Token *tokens = subject_tokens(subject);
    const Model *model = subject->model;
    for (guint i = 1; i < subject->tokens->len; i++) {
        if (tokens[i].kind != TOKEN_NAME || !g_str_has_prefix(tokens[i].text, "accept"))
            continue;
        if (of_claim[i] && is_accept_label(subject, &tokens[i])
                ? !subject->cycles
                : !model->has_c || has_label(model->labels, tokens[i].text))
            surround(subject, &tokens[i], WORDING_INERT_PREFIX, "");
    }
}

static bool starts_process(const Token *first, const Token *end)
{
    while (first < end && !token_is(first, "run"))
        first++;
    return first < end;
}

/* `pan -A` would also silence the claim's assertions and the check of array bounds. */
static void silence_assertions(Subject *subject, const bool *of_claim)
{
    Token *tokens = subject_tokens(subject);
    for (guint i = 0; i < subject->tokens->len; i++) {
        if (of_claim[i] || !token_is(&tokens[i], "assert"))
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

/* pan counts a claim as a process, so `_nr_pr == 1` would wait for ever. */
static void discount_claim(Subject *subject)
{
    for (Token *token = subject_tokens(subject); token->kind != TOKEN_END; token++)
        if (token_is(token, "_nr_pr")) {
            token->text = SUBJECT_PROCESS_COUNT;
            token->kind = TOKEN_SIGN;
            subject->discounts_claim = true;
        }
}

/* pan keeps np_ up to date only while it looks for cycles. */
static bool needs_cycles(const Subject *subject, const Property *property, const bool *of_claim)
{
    for (guint i = 1; i < subject->tokens->len; i++) {
        const Token *token = subject_tokens(subject) + i;
        if (of_claim[i] &&
            (token_is(token, "np_") || (property->never && is_accept_label(subject, token))))
            return true;
    }
    return property->claim_cycles || property->goal == GOAL_ACCEPTANCE ||
           property->goal == GOAL_PROGRESS;
}

static bool claim_holds(const Subject *subject, const bool *of_claim, const char *word)
{
    for (guint i = 0; i < subject->tokens->len; i++)
        if (of_claim[i] && token_is(subject_tokens(subject) + i, word))
            return true;
    return false;
}

Subject *subject_new(const Job *job, Model *model, const Property *property, GError **error)
{
    g_autoptr(Subject) subject = g_new(Subject, 1);
    *subject = (Subject){.model = model,
                         .goal = property->goal,
                         .tokens = g_array_new(false, false, sizeof(Token)),
                         .claim_file = model->files->len,
                         .place = g_strdup(property->place)};
    Span claim = copy_model(subject, property);
    if (!screen_tokens(model, subject_tokens(subject), job->site->config->embedded_c, error))
        return NULL;
    if (property->claim)
        claim = append_claim(subject, property->claim);
    if (!option_labels_hoist(subject, error))
        return NULL;
    g_autofree bool *of_claim = claim_tokens(subject, claim);
    subject->cycles = needs_cycles(subject, property, of_claim);
    subject->claim_times_out = claim_holds(subject, of_claim, "timeout");
    /* Any finite run starts a fair one, so fairness matters to cycles alone. */
    subject->fair = property->fair && subject->cycles;
    short_cuts_judge(subject, property);
    if (subject->goal != GOAL_SAFETY)
        silence_assertions(subject, of_claim);
    if (subject->goal != GOAL_SAFETY && subject->goal != GOAL_ACCEPTANCE) {
        rename_accept_labels(subject, of_claim);
        discount_claim(subject);
    }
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
