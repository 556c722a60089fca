#include "checkers/tla/implied.h"

#include "spind/fault.h"

#include <string.h>

#define MOST_SUGGESTED 12

static const char *const NO_PROPERTIES[] = {"Spec", "Init", "Next", "vars", "Termination", NULL};

typedef struct {
    char *name;
    const char *body;
} Definition;

/* The definitions without parameters that nothing but a theorem or a translation mentions. */
static GArray *unused_definitions(const TlaModule *module)
{
    GArray *found = g_array_new(false, false, sizeof(Definition));
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *begin = strstr(module->text, "BEGIN TRANSLATION");
    const char *end = begin ? strstr(begin, "END TRANSLATION") : NULL;
    bool in_theorem = false;
    TlaToken token = tla_token_before(module->text + module->outline.body);
    while (tla_token_next(&token) && token.start < module->text + module->outline.end) {
        TlaToken next = token;
        if (!tla_token_is_word(&token) || (end && token.start > begin && token.start < end))
            continue;
        bool defines = tla_token_next(&next) && tla_token_is(&next, "==");
        if (defines)
            g_array_append_val(found, ((Definition){tla_token_text(&token), next.start + 2}));
        in_theorem = tla_token_is(&token, "THEOREM") || (in_theorem && !defines);
        if (!defines && !in_theorem)
            g_hash_table_add(used, tla_token_text(&token));
    }
    GArray *unused = g_array_new(false, false, sizeof(Definition));
    for (guint i = 0; i < found->len; i++) {
        Definition *definition = &g_array_index(found, Definition, i);
        if (g_hash_table_contains(used, definition->name) ||
            g_strv_contains(NO_PROPERTIES, definition->name))
            g_free(definition->name);
        else
            g_array_append_val(unused, *definition);
    }
    g_array_unref(found);
    return unused;
}

static void suggest_properties(const TlaModule *module, GString *config)
{
    g_autoptr(GArray) unused = unused_definitions(module);
    for (guint i = 0; i < unused->len; i++) {
        const Definition *definition = &g_array_index(unused, Definition, i);
        g_autofree char *name = definition->name;
        if (i >= MOST_SUGGESTED)
            continue;
        bool temporal = g_regex_match_simple("\\A(?:[^=]|=(?!=))*?(\\[\\]|<>|~>)", definition->body,
                                             G_REGEX_RAW, 0);
        g_string_append_printf(config, " %s %s", temporal ? "PROPERTY" : "INVARIANT", name);
    }
}

static bool mentions(const TlaModule *module, const char *pattern)
{
    return g_regex_match_simple(pattern, module->text, G_REGEX_RAW, 0);
}

char *tla_implied_config(const TlaSpec *spec, const cJSON *defines, GError **error)
{
    const TlaModule *root = tla_spec_root(spec);
    g_autoptr(GPtrArray) constants = tla_spec_constants(spec);
    g_autoptr(GString) open = g_string_new(NULL);
    bool moves = tla_spec_has_variables(spec), algorithm = root->outline.algorithm_end;
    for (guint i = 0; i < constants->len; i++)
        if (strcmp(constants->pdata[i], "defaultInitValue") != 0 &&
            !json_get(defines, constants->pdata[i]))
            g_string_append_printf(open, " CONSTANT %s = ...", (const char *)constants->pdata[i]);
    bool lacks_constants = open->len > 0;
    if (moves)
        suggest_properties(root, open);

    if (!spec->graded && open->len == 0 && !moves && root->outline.has_assumptions)
        return g_strdup("");
    /* Without fairness an algorithm may always stop short of its end. */
    bool should_end =
        mentions(root, "--fair\\b|\\bfair\\+? +process\\b|options *\\([^)]*termination");
    if (!spec->graded && open->len == 0 && algorithm)
        return g_strconcat("SPECIFICATION Spec\nCONSTANT defaultInitValue = defaultInitValue\n",
                           should_end ? "PROPERTY Termination\n" : "", NULL);
    g_autofree char *stem = path_without_extension(root->path);
    bool in_parts =
        !algorithm && !tla_module_defines(root, "Spec") && tla_module_defines(root, "Next");
    fault_in(error, FAULT_INPUT, root->path,
             "TLC needs a .cfg file that says what to check%s; write %s.cfg, such as: %s%s",
             lacks_constants ? " (-D NAME=VALUE can set the constants)" : "", stem,
             in_parts ? "INIT Init NEXT Next" : "SPECIFICATION Spec", open->str);
    return NULL;
}
