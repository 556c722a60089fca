#include "submit/run_settings.h"

#include "spind/fault.h"
#include "spind/text.h"

#include <math.h>
#include <string.h>

/* The length of the first value in a list. Commas in brackets and strings do not end it. */
static size_t value_length(const char *list)
{
    int depth = 0;
    bool in_string = false;
    const char *at = list;
    for (; *at && (*at != ',' || depth > 0 || in_string); at++) {
        if (*at == '"' || in_string) {
            in_string ^= *at == '"';
            at += at[0] == '\\' && at[1];
        } else if (at[0] == '<' && at[1] == '<') {
            /* Without its end, this is Promela's shift. */
            depth += strstr(++at, ">>") != NULL;
        } else if (at[0] == '>' && at[1] == '>') {
            depth -= depth > 0;
            at++;
        } else {
            depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
        }
    }
    return at - list;
}

static bool add_define(cJSON *defines, const char *argument, GError **error)
{
    const char *at = argument + strcspn(argument, "=");
    g_autofree char *name = g_strstrip(g_utf8_make_valid(argument, at - argument));
    if (!*name)
        return fault(error, FAULT_INPUT, "-D needs NAME or NAME=VALUE");
    if (json_get(defines, name))
        return fault(error, FAULT_INPUT, "-D %s is given twice; for a sweep, write -D %s=2,3", name,
                     name);
    g_autoptr(cJSON) values = cJSON_CreateArray();
    for (; *at; at += 1 + value_length(at + 1)) {
        g_autofree char *value = g_strstrip(g_strndup(at + 1, value_length(at + 1)));
        if (!*value)
            return fault(error, FAULT_INPUT, "-D %s: a value is missing", name);
        json_append_text(values, value);
    }
    if (!json_first(values))
        json_set_flag(defines, name, true);
    else
        json_set_copy(defines, name, json_first(values)->next ? values : json_first(values));
    return true;
}

bool run_settings_write(const RunSettings *settings, cJSON *head, GError **error)
{
    const RunSettings unset = RUN_SETTINGS_INIT;
    cJSON *options = json_set_object(head, "options");
    if (settings->timeout != unset.timeout) {
        if (!(settings->timeout > 0 && isfinite(settings->timeout)))
            return fault(error, FAULT_INPUT, "--timeout must be a positive number of seconds");
        json_set_number(options, "timeout", settings->timeout);
    }
    if (settings->depth != unset.depth) {
        if (settings->depth <= 0)
            return fault(error, FAULT_INPUT, "--depth must be positive");
        json_set_number(options, "depth", settings->depth);
    }
    if (settings->search) {
        if (!g_strv_contains(WORDS("auto", "pan", "parallel"), settings->search))
            return fault(error, FAULT_INPUT, "--search must be auto, pan or parallel");
        json_set_text(options, "search", settings->search);
    }
    if (settings->direct)
        json_set_flag(options, "direct", true);
    if (settings->fair)
        json_set_flag(options, "fair", true);
    cJSON *defines = settings->defines ? json_set_object(options, "defines") : NULL;
    for (char **define = settings->defines; define && *define; define++)
        if (!add_define(defines, *define, error))
            return false;
    if (settings->test)
        json_set_text(options, "test", settings->test);
    json_set_text(head, "label", settings->label);
    json_set_flag(head, "no_cache", settings->no_cache);
    return true;
}

void run_settings_clear(RunSettings *settings)
{
    g_free(settings->label);
    g_free(settings->test);
    g_free(settings->search);
    g_strfreev(settings->defines);
}
