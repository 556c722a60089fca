#include "checkers/grading/promela/binding.h"

#include "checkers/grading/promela/probe.h"

#define RENAMING "^#define \\w+ \\(? ?([A-Za-z_]\\w*(?: ?\\[ ?\\d+ ?\\]|\\.\\w+)*) ?\\)?$"

cJSON *binding_macros(const PmlModel *model)
{
    cJSON *macros = cJSON_CreateObject();
    const PmlTokens *typed = &model->text.typed_formula;
    for (const PmlToken *token = typed->first; token != typed->end; token++) {
        const char *definition = g_hash_table_lookup(model->source->definitions, token->text);
        if (definition && !token->painted)
            json_set_text(macros, token->text, definition);
    }
    return macros;
}

static bool is_typed(const PmlModel *model, const char *name)
{
    const PmlTokens *typed = &model->text.typed_formula;
    for (const PmlToken *token = typed->first; token != typed->end; token++)
        if (pml_is(token, name))
            return true;
    return false;
}

static bool is_global(const PmlModel *model, const char *name)
{
    pml_each (unit, model->units)
        if (unit->variable && strcmp(unit->variable->name, name) == 0)
            return true;
    return false;
}

/* Two names for one variable would make `a -> <> b` trivial, so each target is `taken` once. */
static bool only_renames(const PmlModel *model, const char *definition, GHashTable *taken)
{
    g_autoptr(GRegex) form = g_regex_new(RENAMING, 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(form, definition, 0, &found))
        return false;
    g_autofree char *written = g_match_info_fetch(found, 1);
    g_autofree char *root = g_strndup(written, strcspn(written, " [."));
    g_autoptr(GString) target = g_string_new(written);
    g_string_replace(target, " ", "", 0);
    return is_global(model, root) && !is_typed(model, root) &&
           g_hash_table_add(taken, g_strdup(target->str));
}

static bool is_bound(const Job *job, const char *name)
{
    json_each (bound, json_get(job->task, "bind"))
        if (g_strcmp0(bound->valuestring, name) == 0)
            return true;
    return false;
}

/* The test's own error would ask for a variable of that name. */
static void refuse_unbound(const Specimen *specimen, Test *test)
{
    g_autoptr(PmlModel) model = probe_read(specimen, NULL, NULL);
    json_each (bound, model ? json_get(specimen->job->task, "bind") : NULL) {
        const char *name = cJSON_IsString(bound) ? bound->valuestring : "";
        g_autofree char *literal = g_regex_escape_string(name, -1);
        g_autofree char *word = g_strdup_printf("\\b%s\\b", literal);
        if (!*name || g_hash_table_contains(model->source->definitions, name) ||
            is_global(model, name) ||
            !g_regex_match_simple(word, json_text(test->check, "formula"), 0, 0))
            continue;
        g_autoptr(GError) flaw = NULL;
        fault(&flaw, FAULT_INPUT,
              "the model must say what `%s` means in its own variables, with `#define %s (...)`",
              name, name);
        verdict_error(&test->verdict, flaw);
        g_clear_pointer(&test->check, cJSON_Delete);
        return;
    }
}

static void bind_test(Job *job, Test *test)
{
    Specimen specimen = {job, json_text(test->check, "model"), json_get(test->check, "defines"),
                         NULL, NULL};
    g_autoptr(PmlModel) model = NULL;
    g_auto(Formula) formula = {0};
    model = probe_read(&specimen, json_text(test->check, "formula"), &formula);
    if (!model) {
        refuse_unbound(&specimen, test);
        return;
    }
    g_autoptr(cJSON) macros = binding_macros(model);
    const cJSON *references = json_get(json_get(test->source, "profile"), "macros");
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_each (macro, macros)
        if (!is_bound(job, macro->string) &&
            !json_is(references, macro->string, macro->valuestring) &&
            !only_renames(model, macro->valuestring, taken))
            return;
    if (json_first(macros))
        json_set_text(test->check, "formula", g_strstrip(formula.text));
}

void binding_apply(Job *job, const Plan *plan)
{
    for (guint i = 0; i < plan->tests->len; i++) {
        Test *test = plan->tests->pdata[i];
        if (json_text(test->check, "formula"))
            bind_test(job, test);
    }
}
