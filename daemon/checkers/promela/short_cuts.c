#include "checkers/promela/short_cuts.h"

#include <string.h>

/* What a subject uses. Reduction assumes that a step on local data is invisible and changes what
 * no other process can do; each of these breaks that in some models. */
typedef struct {
    bool watches_steps; /* sees locals, or who moved */
    bool watches_others;
    bool runs, reads_pid;
    bool rendezvous;
    bool watches_channels; /* other than by a plain send or receive */
} Traits;

/* The sign after `p` or `p[1]`, if p is a proctype. */
static const Token *remote_sign(const Model *model, const Token *token)
{
    if (token->kind != TOKEN_NAME || !g_hash_table_contains(model->proctypes, token->text))
        return NULL;
    const Token *last = token_is(token + 1, "[") ? token_closer(token + 1) : token;
    return last->kind != TOKEN_END && token_among(last + 1, " @ : ") ? last + 1 : NULL;
}

/* Whether a send or receive sign follows `token`. */
static bool starts_transfer(const Token *token)
{
    bool channel =
        token_is(token, "]") || (token->kind == TOKEN_NAME && !word_is_reserved(token->text));
    return channel && token_among(token + 1, " ! ? ") && !token_is(token + 2, "=");
}

/* An atomic sequence that blocks on a channel shows a state from its middle, which taking the other
 * end's step first would hide. A call may be of an inline that does the same. */
static bool may_block_inside(const Token *keyword)
{
    const Token *end = token_closer(token_body(keyword));
    for (const Token *token = keyword + 1; token < end; token++)
        if (starts_transfer(token) ||
            (token->kind == TOKEN_NAME && !word_is_reserved(token->text) &&
             token_is(token + 1, "(") && !token_is(token - 1, "run")))
            return true;
    return false;
}

static bool watches_channels(const Token *token)
{
    return token_among(token, " len empty nempty full nfull D_proctype ") ||
           (starts_transfer(token) && token_among(token + 2, " ! ? [ < ")) ||
           (token_among(token, " atomic d_step ") && may_block_inside(token));
}

static Traits traits_of(Subject *subject)
{
    Traits traits = {0};
    const Token *tokens = subject_tokens(subject);
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        const Token *remote = remote_sign(subject->model, token);
        subject->has_remote |= remote != NULL;
        traits.watches_steps |=
            (remote && token_is(remote, ":")) || token_among(token, " _last enabled pc_value ");
        traits.watches_others |= token_among(token, " _nr_pr np_ provided priority _priority"
                                                    " get_priority set_priority unless ");
        traits.runs |= token_is(token, "run");
        traits.reads_pid |= token_is(token, "_pid") ||
                            (token_is(token + 1, "run") && token_among(token, " = ( , ! "));
        /* A size other than a plain number might come to 0. */
        traits.rendezvous |=
            token_is(token, "of") && token >= tokens + 3 &&
            !(token_is(token - 3, "[") && g_ascii_strtoull(token[-2].text, NULL, 10) > 0);
        /* A trace assertion sees the order of transfers. */
        traits.watches_channels = traits.watches_channels || watches_channels(token) ||
                                  token_among(token, " trace notrace ");
    }
    return traits;
}

/* `xr a, b[i];` is no statement, so the model means the same without it. */
static void blank_exclusive_use(Subject *subject)
{
    for (Token *token = subject_tokens(subject); token->kind != TOKEN_END; token++) {
        if (!token_among(token, " xr xs ") || token[1].kind != TOKEN_NAME)
            continue;
        const Token *last = token + 1;
        while (last->kind != TOKEN_END && token_among(last + 1, " [ . , ") &&
               last[2].kind != TOKEN_END)
            last = token_is(last + 1, "[") ? token_closer(last + 1) : last + 2;
        if (last->kind == TOKEN_END)
            return;
        while (token_is(last + 1, ";"))
            last++;
        for (Token *blank = token; blank <= last; blank++)
            *blank = (Token){TOKEN_SIGN, "", blank->space, blank->file, blank->line};
    }
}

void short_cuts_judge(Subject *subject, const Property *property)
{
    Traits traits = traits_of(subject);
    subject->every_step =
        traits.watches_steps || property->counts_steps || subject->goal == GOAL_NEVER;
    subject->reducible = !subject->every_step && !subject->has_remote && !subject->model->has_c &&
                         !traits.watches_others && !(traits.runs && traits.reads_pid) &&
                         !(subject->fair && traits.rendezvous);
    /* pan checks that an xr or xs line is true, but not that it is enough. */
    if (subject->reducible && (traits.watches_channels || traits.rendezvous || subject->fair))
        blank_exclusive_use(subject);
}
