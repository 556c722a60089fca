#include "checkers/promela/formula.h"

#include "checkers/ltl_budget.h"
#include "ltl/claim.h"
#include "ltl/parse.h"
#include "ltl/print.h"

#include <string.h>

#define LABEL_PREFIX "claim_state_"

static bool is_declared(const char *name, void *model)
{
    return g_hash_table_contains(((const Model *)model)->names, name);
}

/* Conditions are copied into the claim, where these would end it or start C. */
static bool check_tokens(const Token *first, const Token *end, GError **error)
{
    for (const Token *token = first; token < end; token++) {
        if (token_among(token, " c_code c_decl c_expr c_state c_track "))
            return fault(error, FAULT_EMBEDDED_C, "a formula cannot hold embedded C");
        if (token->kind == TOKEN_STRING || token_among(token, " { } ; :: # $ \" ' run "))
            return fault(error, FAULT_SYNTAX, "a formula cannot hold %s", token->text);
    }
    return true;
}

static bool parse(const Model *model, const Block *block, Formula *formula, GError **error)
{
    const Token *open = block ? block->open : &g_array_index(model->formula, Token, 0);
    const Token *close = block ? block->close : open + MAX(model->formula->len, 2) - 2;
    if (!block && (close == open || !token_is(close, ";")))
        return fault(error, FAULT_SYNTAX, "a comment or a macro's arguments are not closed");
    while (close - 1 > open && token_is(close - 1, ";"))
        close--;
    formula->text = tokens_text(open + 1, close);
    if (!check_tokens(open + 1, close, error))
        return false;
    bool surprising = false;
    formula->pool = ltl_pool_new_promela(is_declared, (void *)model);
    formula->ltl = ltl_parse(formula->pool, formula->text, &surprising, error);
    if (formula->ltl && surprising)
        formula->reading = ltl_print_grouped(formula->ltl);
    return formula->ltl;
}

bool formula_read(const Model *model, const Block *block, Formula *formula, GError **error)
{
    formula->place = block ? model_place(model, block->first) : g_strdup("formula");
    if (parse(model, block, formula, error))
        return true;
    g_prefix_error(error, "%s: ", formula->place);
    return false;
}

/* A claim needs two more steps to reach its end, during which the model would move on. */
static char *fail_at_once(const char *claim, unsigned sink)
{
    g_autofree char *jump = g_strdup_printf(" -> goto accept_" LABEL_PREFIX "%u", sink);
    g_auto(GStrv) lines = g_strsplit(claim, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_suffix(*line, jump)) {
            g_autofree char *option = *line;
            const char *guard = strstr(option, "::") + 2;
            *line = g_strdup_printf("    :: atomic {%.*s -> assert(false) }",
                                    (int)(strlen(guard) - strlen(jump)), guard);
        }
    return g_strjoinv("\n", lines);
}

/* pan lets the claim move with `timeout` false, and again with it true if no process could follow.
 * So each state needs a move for the first try, and no move may fail at once. */
static char *await_timeout(const char *claim)
{
    g_auto(GStrv) lines = g_strsplit(claim, "\n", -1);
    GString *text = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        if (strstr(*line, "::") && !strstr(line[-1], "::"))
            g_string_append(text, "    :: !timeout -> false\n");
        g_string_append_printf(text, "%s\n", *line);
    }
    return g_string_free(text, false);
}

bool formula_to_property(Job *job, Formula *formula, const Ltl *ltl, Property *property,
                         GError **error)
{
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_translate");
    LtlBudget budget = ltl_budget_of(&clock);
    g_autoptr(LtlBuchi) buchi = ltl_translate(ltl_not(ltl), &budget, error);
    g_free(formula->claim);
    formula->claim =
        buchi ? ltl_claim(buchi, &(LtlClaimStyle){.label_prefix = LABEL_PREFIX}, error) : NULL;
    if (!stage_clock_stop(&clock, error) || !buchi)
        return false;
    bool times_out = source_mentions(formula->claim, "timeout");
    if (times_out) {
        g_autofree char *hasty = formula->claim;
        formula->claim = await_timeout(hasty);
    }
    property->claim_cycles = false;
    for (unsigned i = 0; i < buchi->state_count; i++) {
        property->claim_cycles |= buchi->states[i].accepting && !buchi->states[i].sink;
        if (buchi->states[i].sink && !times_out) {
            g_autofree char *slow = formula->claim;
            formula->claim = fail_at_once(slow, i);
        }
    }
    property->goal = GOAL_LTL;
    property->claim = formula->claim;
    property->place = formula->place;
    property->counts_steps = ltl->has_next || times_out;
    return true;
}

void formula_clear(Formula *formula)
{
    g_clear_pointer(&formula->pool, ltl_pool_free);
    g_free(formula->text);
    g_free(formula->reading);
    g_free(formula->place);
    g_free(formula->claim);
}
