#include "checkers/grading/promela/blocks.h"

#include "promela/text/place.h"

const PmlBlock *blocks_find(const PmlModel *model, const char *name)
{
    const PmlBlock *found = NULL;
    pml_each (block, model->blocks)
        if (!block->is_never && g_strcmp0(block->name, name) == 0) {
            if (found)
                return NULL;
            found = block;
        }
    return found;
}

char *blocks_formula(const Specimen *specimen, const char *name, const cJSON *bind)
{
    g_autoptr(PmlModel) model = probe_read(specimen, NULL, NULL);
    const PmlBlock *block = model ? blocks_find(model, name) : NULL;
    g_auto(Formula) formula = {0};
    g_auto(Verdict) unused = {0};
    g_autoptr(GError) told_by_its_test = NULL;
    if (!block || !formula_read(specimen->job, model, block, &formula, &unused, &told_by_its_test))
        return NULL;
    g_autofree char *written =
        pml_quote(model->source, formula.tokens.first, formula.tokens.end - 1);
    json_each (bound, bind)
        if (cJSON_IsString(bound) &&
            g_hash_table_contains(model->source->definitions, bound->valuestring) &&
            strstr(written, bound->valuestring))
            return g_steal_pointer(&written);
    return g_strstrip(g_strdup(formula.text));
}
