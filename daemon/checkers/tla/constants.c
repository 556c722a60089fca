#include "checkers/tla/constants.h"

#include "spind/fault.h"
#include "spind/text.h"
#include "spind/tla_config.h"

#include <math.h>
#include <string.h>

#define NAME "\\w*[A-Za-z]\\w*"
/* What a .cfg can say by itself: numbers, strings, model values, and sets of these. */
#define LITERAL "( *(\\w+|\"[^\"\\\\]*\"|\\{( *|(?1)(,(?1))*)\\}) *)"
/* The start of a comment, a rule, a definition or another line. */
#define ESCAPE "\\\\\\*|\\(\\*|\\*\\)|==|----|[\\x00-\\x1f]"

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

static bool is_expression(const char *text)
{
    int depth = 0;
    for (TlaToken token = tla_token_before(text); depth >= 0 && tla_token_next(&token);) {
        if (*token.start == '"' && (token.length < 2 || token.start[token.length - 1] != '"'))
            return false;
        depth += !!strchr("([{", *token.start) - !!strchr(")]}", *token.start);
    }
    return depth == 0 && *text && !matches(ESCAPE, text);
}

static char *value_text(const cJSON *value)
{
    const char *typed =
        cJSON_IsBool(value) ? cJSON_IsTrue(value) ? "true" : "false" : cJSON_GetStringValue(value);
    double number = cJSON_GetNumberValue(value);
    if (!typed)
        return number == floor(number) && fabs(number) <= G_MAXINT32
                   ? g_strdup_printf("%d", (int)number)
                   : NULL;
    g_autofree char *text = g_strstrip(tla_text_clean(typed));
    if (g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0)
        return g_ascii_strup(text, -1);
    return is_expression(text) ? g_steal_pointer(&text) : NULL;
}

char *tla_constant_text(const char *name, const cJSON *value, GError **error)
{
    if (!matches("^" NAME "$", name)) {
        fault(error, FAULT_INPUT, "\"%s\" cannot be a constant's name", name);
        return NULL;
    }
    char *text = value_text(value);
    if (!text)
        fault(error, FAULT_INPUT,
              "%s must be an integer of 32 bits, true, false or an expression on one line", name);
    return text;
}

/* In a .cfg, each word is a new model value, even one that the spec gives a meaning. */
static bool is_literal(const TlaSpec *spec, const GPtrArray *constants, const char *name,
                       const char *value)
{
    static const char *const BUILT_IN[] = {"BOOLEAN", "STRING", "Nat", "Int", NULL};
    for (TlaToken token = tla_token_before(value); tla_token_next(&token);) {
        g_autofree char *word = tla_token_text(&token);
        if (tla_token_is_word(&token) && strcmp(word, name) != 0 &&
            (g_strv_contains(BUILT_IN, word) || tla_spec_defines(spec, word) ||
             g_ptr_array_find_with_equal_func((GPtrArray *)constants, word, g_str_equal, NULL)))
            return false;
    }
    return matches("^" LITERAL "$", value);
}

static void insert(char **text, size_t at, const char *addition)
{
    GString *longer = g_string_insert(g_string_new(*text), at, addition);
    g_free(*text);
    *text = g_string_free(longer, false);
}

static bool refuse_name(const TlaSpec *spec, const GPtrArray *constants, const char *name,
                        GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < constants->len; i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "; it has ", (char *)constants->pdata[i]);
    return fault_in(error, FAULT_INPUT, tla_spec_root(spec)->path,
                    "the spec has no constant %s to set%s", name, known->str);
}

bool tla_constants_set(TlaSpec *spec, const cJSON *defines, GError **error)
{
    g_autoptr(GArray) settings = tla_config_read(spec->config);
    g_autoptr(GPtrArray) constants = tla_spec_constants(spec);
    g_autoptr(GString) assignments = g_string_new(NULL);
    g_autoptr(GString) definitions = g_string_new(NULL);
    json_each (define, defines) {
        const char *name = define->string, *value = define->valuestring;
        if (!g_ptr_array_find_with_equal_func(constants, name, g_str_equal, NULL) &&
            !tla_spec_defines(spec, name) && !tla_config_find(settings, TLA_CONSTANT, name))
            return refuse_name(spec, constants, name, error);
        tla_config_each (setting, settings)
            if (setting->role == TLA_CONSTANT && strcmp(setting->name, name) == 0)
                tla_config_erase(spec->config, setting);
        if (is_literal(spec, constants, name, value)) {
            g_string_append_printf(assignments, "CONSTANT %s = %s ", name, value);
            continue;
        }
        /* Naturals has no sign for negative numbers. */
        g_string_append_printf(definitions, "Defined_%s == (%s%s) ", name,
                               matches("^-\\d+$", value) ? "0" : "", value);
        g_string_append_printf(assignments, "CONSTANT %s <- Defined_%s ", name, name);
    }
    TlaModule *root = tla_spec_root(spec);
    insert(&spec->config, 0, assignments->str);
    insert(&root->text, root->outline.end, definitions->str);
    root->outline.end += definitions->len;
    return true;
}
