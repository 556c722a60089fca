#include "checkers/promela/option_labels.h"

/* A set of "p@label", and of "@label" for an inline, which any proctype may call. */
static GHashTable *watched_labels(const Token *tokens)
{
    GHashTable *watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_NAME)
            continue;
        const Token *last = token_is(token + 1, "[") ? token_closer(token + 1) : token;
        if (last->kind != TOKEN_END && token_is(last + 1, "@")) {
            g_hash_table_add(watched, g_strconcat(token->text, "@", last[2].text, NULL));
            g_hash_table_add(watched, g_strconcat("@", last[2].text, NULL));
        }
    }
    return watched;
}

/* `option` is a `::`. */
static bool is_only_option(const Token *option)
{
    if (!token_among(option - 1, " do if ") || token_is(option - 2, "::"))
        return false;
    int depth = 1;
    for (const Token *token = option + 1; depth > 0 && token->kind != TOKEN_END; token++) {
        depth += token_among(token, " do if ") - token_among(token, " od fi ");
        if (depth == 1 && token_is(token, "::"))
            return false;
    }
    return true;
}

/* Turns `do :: label :` into `label : do ::`. All but the label stay on their lines. */
static void hoist(Model *model, Token *keyword)
{
    Token moved[] = {keyword[2], keyword[3], keyword[0], keyword[1]};
    g_autofree char *space =
        g_strconcat(keyword[2].space, keyword[3].space, keyword[4].space, NULL);
    moved[0].space = keyword->space;
    moved[1].space = "";
    moved[2].space = " ";
    for (size_t i = 0; i < G_N_ELEMENTS(moved); i++)
        keyword[i] = moved[i];
    keyword[4].space = g_string_chunk_insert_const(model->strings, space);
}

bool option_labels_hoist(Subject *subject, GError **error)
{
    Token *tokens = subject_tokens(subject);
    g_autoptr(GHashTable) watched = watched_labels(tokens);
    const char *owner = NULL;
    for (Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (token_among(token, " proctype D_proctype inline init never "))
            owner = token_is(token, "inline") ? "" : token[1].text;
        if (!owner || !token_is(token, "::") || token[1].kind != TOKEN_NAME ||
            !token_is(token + 2, ":"))
            continue;
        g_autofree char *reference = g_strconcat(owner, "@", token[1].text, NULL);
        if (!g_hash_table_contains(watched, reference))
            continue;
        if (!is_only_option(token))
            return model_refuse(subject->model, token + 1, FAULT_SYNTAX, error,
                                "SPIN never finds a process at %s, as the label opens one of "
                                "several options; put it before the do or if, or after the "
                                "option's first statement",
                                token[1].text);
        hoist(subject->model, token - 1);
    }
    return true;
}
