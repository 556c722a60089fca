#include "checkers/tla/shadows.h"

#include <string.h>

#define CLASH                                                                                      \
    "^line \\d+, col [^\\n]* of module (\\w+)\\n\\n(?:Multiply-defined symbol '|"                  \
    "Multiple declarations or definitions for symbol |(?:Operator |Function name `)"               \
    "(?=\\w+'? already defined))(\\w+)"

static bool is_shadowed(const TlaSpec *spec, const char *name)
{
    return g_ptr_array_find_with_equal_func(spec->shadowed, name, g_str_equal, NULL);
}

/* An instance takes the definition of a parameter's name without saying so, and would then take the
 * student's. */
static bool may_serve_an_instance(const TlaSpec *spec, const char *name)
{
    const TlaModule *teachers = tla_spec_root(spec);
    for (guint i = 0; i < teachers->outline.imports->len; i++)
        if (!g_array_index(teachers->outline.imports, TlaImport, i).extended)
            return tla_module_defines(teachers, name);
    return false;
}

bool tla_shadows_learn(TlaSpec *spec, const TlcOutput *output)
{
    const TlaOutline *teachers = &tla_spec_root(spec)->outline;
    /* An algorithm's labels are strings too. */
    if (!spec->graded || spec->own_root || teachers->algorithm_end)
        return false;
    guint known = spec->shadowed->len;
    g_autoptr(GRegex) regex = g_regex_new(CLASH, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, output->plain->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (strcmp(parts[1], teachers->name) == 0 && !is_shadowed(spec, parts[2]) &&
            !may_serve_an_instance(spec, parts[2]))
            g_ptr_array_add(spec->shadowed, g_strdup(parts[2]));
    }
    return spec->shadowed->len > known;
}

/* A record's field, a definition or a parameter of an instance, or an operator such as \o. */
static bool is_foreign(const TlaToken *before, const TlaToken *word, const char *text)
{
    TlaToken after = *word;
    tla_token_next(&after);
    if (tla_token_is(before, "."))
        return before->start[-1] != '.';
    if (tla_token_is(before, "\\") && word->start[-1] == '\\' && word->start[-2] != '/')
        return g_regex_match_simple("^(o|X|A|E|cap|cup|div|union|times)$", text, 0, 0);
    bool listed = tla_token_is(before, ",");
    return tla_token_is(before, "!") ||
           ((listed || tla_token_is(before, "[")) &&
            (strncmp(after.start, "|->", 3) == 0 ||
             (*after.start == ':' && after.start[1] != '>'))) ||
           ((listed || tla_token_is(before, "WITH")) && strncmp(after.start, "<-", 2) == 0);
}

/* A subscript is one word with what it follows. */
static const char *name_in(const TlaToken *before, const char *word)
{
    if (g_str_has_prefix(word, "WF_") || g_str_has_prefix(word, "SF_"))
        return word + strlen("WF_");
    return word + (*word == '_' && (tla_token_is(before, "]") || tla_token_is(before, ">")));
}

static void respell(const TlaSpec *spec, const char *text, size_t from, const char *extension,
                    Files *files)
{
    g_autoptr(GString) respelt = g_string_new(NULL);
    const char *copied = text;
    TlaToken token = tla_token_before(text + from);
    for (TlaToken before = token; tla_token_next(&token); before = token) {
        g_autofree char *word = tla_token_text(&token);
        if (!is_shadowed(spec, name_in(&before, word)) ||
            (from && is_foreign(&before, &token, word)))
            continue;
        g_string_append_len(respelt, copied, token.start + token.length - copied);
        g_string_append(respelt, SHADOW_SUFFIX);
        copied = token.start + token.length;
    }
    g_autofree char *path = g_strconcat(tla_spec_root(spec)->outline.name, extension, NULL);
    files_put_text(files, path, g_string_append(respelt, copied)->str);
}

void tla_shadows_respell(const TlaSpec *spec, Files *files)
{
    if (!spec->shadowed->len)
        return;
    const TlaModule *teachers = tla_spec_root(spec);
    respell(spec, teachers->text, teachers->outline.body, ".tla", files);
    respell(spec, spec->config, 0, ".cfg", files);
}
