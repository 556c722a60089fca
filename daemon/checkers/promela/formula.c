#include "checkers/promela/formula.h"

#include "checkers/ltl_budget.h"
#include "ltl/claim.h"
#include "ltl/parse.h"
#include "ltl/print.h"
#include "promela/text/place.h"

static bool is_declared(const char *name, void *model)
{
    return pml_declares(model, name);
}

char *formula_text(PmlTokens tokens, GArray *starts)
{
    GString *text = g_string_new(NULL);
    for (const PmlToken *token = tokens.first; token < tokens.end; token++) {
        pml_append_token(text, token);
        size_t start = text->len - strlen(token->text);
        if (starts)
            g_array_append_val(starts, start);
    }
    return g_string_free(text, false);
}

/* Conditions are copied into the claim, where these would end it or start C. */
static void check_tokens(PmlSource *source, PmlTokens tokens)
{
    for (const PmlToken *token = tokens.first; token < tokens.end && !source->errors; token++)
        if (pml_among(token->text, " c_code c_decl c_expr c_state c_track "))
            pml_fault(source, FAULT_EMBEDDED_C, token, "a formula cannot hold embedded C");
        else if (*token->text == '"' || pml_among(token->text, " { } ; :: # $ ' run "))
            pml_error(source, token, "a formula cannot hold %.40s", token->text);
}

static void parse(Formula *formula)
{
    PmlSource *source = formula->model->source;
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GError) error = NULL;
    formula->text = formula_text(formula->tokens, starts);
    bool surprising = false;
    size_t offset = 0;
    formula->pool = ltl_pool_new_promela(is_declared, formula->model);
    formula->ltl = ltl_parse_part(formula->pool, formula->text, &surprising, &offset, &error);
    if (formula->ltl && surprising)
        formula->reading = ltl_print_grouped(formula->ltl);
    guint culprit = offset < strlen(formula->text) ? 0 : starts->len;
    while (culprit + 1 < starts->len && g_array_index(starts, size_t, culprit + 1) <= offset)
        culprit++;
    if (error)
        pml_fault(source, error->code, formula->tokens.first + culprit, "%s", error->message);
    else if (formula->ltl && !formula->ltl->temporal)
        pml_warn(source, formula->tokens.first,
                 "without a temporal operator this formula speaks of the first state only; for all "
                 "states write `[] (%.80s)`",
                 formula->text);
}

static const PmlProcess *read_conditions(const Formula *formula, Pass *pass, GError **error)
{
    g_autoptr(GString) text = g_string_new("never { true");
    for (unsigned i = 0; i < ltl_atom_count(formula->pool); i++)
        g_string_append_printf(text, "; (%s)", ltl_atom_text(formula->pool, i));
    g_string_append(text, " }");
    return pml_read_made_claim(formula->model, text->str, formula->tokens, &pass->budget,
                               pass->report, error);
}

bool formula_read(Job *job, PmlModel *model, const PmlBlock *block, Formula *formula,
                  Verdict *verdict, GError **error)
{
    Pass pass;
    pass_start(&pass, job);
    pml_source_begin(model->source, &pass.budget, pass.report);
    formula->model = model;
    formula->tokens = block ? (PmlTokens){block->open + 1, block->close} : model->text.formula;
    while (formula->tokens.end > formula->tokens.first && pml_is(formula->tokens.end - 1, ";"))
        formula->tokens.end--;
    check_tokens(model->source, formula->tokens);
    if (!model->source->errors)
        parse(formula);
    if (pml_report_check(pass.report, error))
        formula->conditions = read_conditions(formula, &pass, error);
    return pass_end(&pass, verdict, error);
}

/* A claim needs two more steps to reach its end, during which the model would move on. */
static char *fail_at_once(const char *claim, unsigned sink)
{
    g_autofree char *jump = g_strdup_printf(" -> goto accept_" FORMULA_LABEL "%u", sink);
    g_auto(GStrv) lines = g_strsplit(claim, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_suffix(*line, jump)) {
            g_autofree char *option = *line;
            const char *guard = strstr(option, "::") + 2;
            *line = g_strdup_printf("    :: atomic {%.*s -> " FORMULA_FAILURE " }",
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

bool formula_to_property(Job *job, const Formula *formula, const Ltl *ltl, Property *property,
                         Verdict *verdict, GError **error)
{
    StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_translate");
    LtlBudget budget = ltl_budget_of(&clock);
    g_autoptr(LtlBuchi) buchi = ltl_translate(ltl_not(ltl), &budget, error);
    g_autofree char *claim =
        buchi ? ltl_claim(buchi, &(LtlClaimStyle){.label_prefix = FORMULA_LABEL}, error) : NULL;
    if (!stage_clock_stop(&clock, error) || !buchi)
        return false;
    bool times_out = pml_features(formula->conditions) & PML_USES_TIMEOUT;
    if (times_out) {
        g_autofree char *hasty = claim;
        claim = await_timeout(hasty);
    }
    property->claim_cycles = false;
    for (unsigned i = 0; i < buchi->state_count; i++) {
        property->claim_cycles |= buchi->states[i].accepting && !buchi->states[i].sink;
        if (buchi->states[i].sink && !times_out) {
            g_autofree char *slow = claim;
            claim = fail_at_once(slow, i);
        }
    }
    property->goal = GOAL_LTL;
    property->counts_steps = ltl->has_next || times_out;
    property->invariant = ltl->op == LTL_ALWAYS && !ltl->left->temporal &&
                          buchi->state_count == 2 && buchi->states[1].sink;
    property->claim_text = pml_intern(formula->model->source, claim, strlen(claim))->text;
    Pass pass;
    pass_start(&pass, job);
    property->claim = pml_read_made_claim(formula->model, claim, formula->tokens, &pass.budget,
                                          pass.report, error);
    return pass_end(&pass, verdict, error);
}

void formula_clear(Formula *formula)
{
    g_clear_pointer(&formula->pool, ltl_pool_free);
    g_free(formula->text);
    g_free(formula->reading);
}
