#include "checkers/promela/evidence/suspicion.h"

#include "promela/text/place.h"

static void suspect_formula(Verdict *verdict, const PmlModel *model)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    const PmlTokens *typed = &model->text.typed_formula;
    for (const PmlToken *token = typed->first; token != typed->end; token++) {
        const char *definition = g_hash_table_lookup(model->source->definitions, token->text);
        if (definition && !token->painted && g_hash_table_add(named, (char *)token->text))
            verdict_suspect(verdict, "%s in the test's formula is a macro of the model: %s",
                            token->text, definition);
    }
    if (!g_hash_table_size(named))
        return;
    g_autofree char *expanded = formula_text(model->text.formula, NULL);
    verdict_suspect(verdict, "with the model's macros the formula is: %s", expanded);
}

void suspect_model(Verdict *verdict, const PmlModel *model)
{
    for (const char *const *keyword = PML_RESERVED; *keyword; keyword++) {
        const char *definition = g_hash_table_lookup(model->source->definitions, *keyword);
        if (definition)
            verdict_suspect(verdict, "the model redefines the keyword %s: %s", *keyword,
                            definition);
    }
    if (model->has_c)
        verdict_suspect(verdict, "the model holds embedded C, which can change what pan reports");
    suspect_formula(verdict, model);
}

void suspect_block(Verdict *verdict, const PmlModel *model, const PmlBlock *block)
{
    g_autofree char *place = pml_where(model->source, block->first);
    g_autofree char *text = formula_text((PmlTokens){block->first, block->close + 1}, NULL);
    verdict_suspect(verdict, "the test relies on the model's own claim at %s: %s", place, text);
}
