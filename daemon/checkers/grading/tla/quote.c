#include "checkers/grading/tla/quote.h"

#include "spind/text.h"
#include "spind/tla_config.h"

#include <string.h>

#define LONGEST_FORMULA 2000

static void append_line(GString *text, const char *line)
{
    const char *comment = strstr(line, "\\*");
    g_autofree char *code = g_strndup(line, comment ? (size_t)(comment - line) : strlen(line));
    if (*g_strstrip(code))
        g_string_append_printf(text, "%s%s", text->len ? " " : "", code);
}

/* It goes on for as long as the lines are indented further. */
char *quote_definition(const TlaModule *module, const char *name)
{
    g_auto(GStrv) lines = g_strsplit(module->text, "\n", -1);
    char **first = lines + tla_module_defines(module, name) - 1;
    const char *sign = strstr(*first, "==");
    g_autoptr(GString) text = g_string_new(NULL);
    append_line(text, sign ? sign + strlen("==") : *first);
    for (char **line = first + 1; *line && strspn(*line, " \t") > strspn(*first, " \t"); line++)
        append_line(text, *line);
    return text_excerpt(text->str, LONGEST_FORMULA);
}

static bool is_invariant(const TlaSpec *spec, const TlaSetting *setting)
{
    return g_str_has_prefix(spec->config + setting->keyword, "INVARIANT");
}

void quote_violated(const TlaSpec *spec, Verdict *verdict)
{
    bool invariant = g_strcmp0(verdict->kind, "invariant") == 0;
    if (!invariant && g_strcmp0(verdict->kind, "ltl") != 0)
        return;
    const TlaModule *root = tla_spec_root(spec);
    g_auto(GStrv) words = g_strsplit_set(verdict->detail, " :", -1);
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GArray) settings = tla_config_read(spec->config);
    tla_config_each (setting, settings) {
        if (setting->role != TLA_PROPERTY || is_invariant(spec, setting) != invariant ||
            !tla_module_defines(root, setting->name))
            continue;
        g_autofree char *body = quote_definition(root, setting->name);
        bool named = g_strv_contains((const char *const *)words, setting->name);
        g_string_truncate(all, named ? 0 : all->len);
        g_string_append_printf(all, "%s%s == %s", all->len ? "; " : "", setting->name, body);
        if (named)
            break;
    }
    if (all->len)
        json_set_text(verdict_evidence(verdict), "formula", all->str);
}
