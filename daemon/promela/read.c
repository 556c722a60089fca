#include "promela/read.h"

#include "promela/analysis/rules.h"
#include "promela/analysis/warnings.h"
#include "promela/syntax/parser.h"

static bool succeeded(PmlSource *source, GError **error)
{
    pml_report_sort(source->report);
    return pml_report_check(source->report, error);
}

static void find_c(PmlModel *model, const PmlRequest *request)
{
    const PmlTokens *tokens = &model->text.model;
    for (const PmlToken *token = tokens->first; token < tokens->end && !model->has_c; token++) {
        model->has_c =
            *token->text == 'c' && pml_among(token->text, " c_code c_decl c_expr c_state c_track ");
        if (model->has_c && !request->allow_c)
            pml_fault(model->source, FAULT_EMBEDDED_C, token,
                      "%s is embedded C, which this server does not run (see \"embedded_c\" in its "
                      "configuration)",
                      token->text);
    }
}

/* Whatever else is wrong with such a text, this is the news. */
static void check_nesting(const PmlModel *model)
{
    int depth = 0;
    for (const PmlToken *token = model->text.model.first; token < model->text.model.end; token++) {
        if (token->kind == PML_TOKEN_SIGN)
            depth += !!strchr("([{", *token->text) - (depth && strchr(")]}", *token->text));
        if (depth > PML_MAX_NESTING) {
            pml_halt(model->source, token, "nested deeper than the limit of %d", PML_MAX_NESTING);
            return;
        }
    }
}

static void parse(PmlModel *model)
{
    PmlParser parser = {.model = model, .source = model->source, .at = model->text.model.first};
    if (parser.at == model->text.model.end)
        pml_fault(model->source, FAULT_INPUT, NULL, "the model is empty");
    pml_parse_units(&parser);
    pml_resolve_runs(&parser);
    if (!model->source->halted)
        pml_check_model(model);
    if (!model->source->errors)
        pml_warn_about_model(model);
}

PmlModel *pml_read(const PmlRequest *request, const LtlBudget *budget, GPtrArray *report,
                   GError **error)
{
    g_autoptr(PmlModel) model = g_new(PmlModel, 1);
    *model = (PmlModel){.source = pml_source_new(), .warnings = pml_report_new()};
    pml_source_begin(model->source, budget, model->warnings);
    if (!pml_preprocess(model->source, request, &model->text, error))
        return NULL;
    find_c(model, request);
    check_nesting(model);
    if (!model->source->errors)
        parse(model);
    if (succeeded(model->source, error))
        return g_steal_pointer(&model);
    g_ptr_array_extend_and_steal(report, g_steal_pointer(&model->warnings));
    return NULL;
}

void pml_model_free(PmlModel *model)
{
    g_clear_pointer(&model->warnings, g_ptr_array_unref);
    pml_source_free(model->source);
    g_free(model);
}

static PmlProcess *read_claim(PmlModel *model, const PmlToken *keyword, const PmlToken *open,
                              const char *name, GError **error)
{
    PmlParser parser = {.model = model, .source = model->source, .at = open, .in_formula = !name};
    PmlProcess *claim = pml_parse_claim(&parser, keyword, name ? name : "formula");
    pml_resolve_runs(&parser);
    if (!model->source->halted)
        pml_check_claim(model, claim);
    return succeeded(model->source, error) ? claim : NULL;
}

PmlProcess *pml_read_never(PmlModel *model, const PmlBlock *block, const LtlBudget *budget,
                           GPtrArray *report, GError **error)
{
    pml_source_begin(model->source, budget, report);
    return read_claim(model, block->first, block->open, block->name, error);
}

/* Gives each token the place of the formula's first token with the same text. */
static void relocate(PmlTokens made, PmlTokens formula)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (const PmlToken *token = formula.end; token-- > formula.first;)
        g_hash_table_insert(firsts, (char *)token->text, (void *)token);
    for (PmlToken *token = (PmlToken *)made.first; token <= made.end; token++) {
        const PmlToken *origin = g_hash_table_lookup(firsts, token->text);
        origin = origin ? origin : formula.first;
        token->spelt = origin->spelt;
        token->site = origin->site;
        token->use = origin->use;
        token->use_length = origin->use_length;
    }
}

PmlProcess *pml_read_made_claim(PmlModel *model, const char *text, PmlTokens formula,
                                const LtlBudget *budget, GPtrArray *report, GError **error)
{
    pml_source_begin(model->source, budget, report);
    PmlTokens made =
        pml_tokens_of(model->source, pml_add_file(model->source, "claim", text, false));
    relocate(made, formula);
    return read_claim(model, made.first, MIN(made.first + 1, made.end), NULL, error);
}

const PmlConstant *pml_find_constant(const PmlModel *model, const char *name)
{
    const char *known = g_hash_table_lookup(model->source->words, name);
    return known && pml_word(known)->symbol ? pml_word(known)->symbol->constant : NULL;
}

const char *pml_model_path(const PmlModel *model)
{
    return ((const PmlFile *)model->source->files->pdata[0])->path;
}

bool pml_declares(const PmlModel *model, const char *name)
{
    const char *known = g_hash_table_lookup(model->source->words, name);
    return known && pml_word(known)->declared;
}
