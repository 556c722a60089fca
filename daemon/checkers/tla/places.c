#include "checkers/tla/places.h"

#include <stdlib.h>
#include <string.h>

#define PLACE                                                                                      \
    "[Ll]ine (\\d+), col(?:umn)? (\\d+) to line \\d+, col(?:umn)? \\d+ (?:of module|in) (\\w+)"

TlaPlace tla_place_of(const TlcRun *run, const char *module, unsigned line, unsigned column)
{
    const TlaModule *own = tla_spec_module(run->spec, module);
    /* A column of generated text says nothing of the algorithm's. */
    return (TlaPlace){own ? own->path : NULL, tlc_output_line(run->output, module, line),
                      own && !own->outline.algorithm_end ? column : 0};
}

static TlaPlace place_matched(const TlcRun *run, const GMatchInfo *match)
{
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    return tla_place_of(run, groups[3], strtoul(groups[1], NULL, 10), strtoul(groups[2], NULL, 10));
}

/* Raw, since matching as UTF-8 validates the whole text again for each match. */
static GRegex *place_regex(void)
{
    return g_regex_new(PLACE, G_REGEX_RAW, 0, NULL);
}

static TlaPlace find_place(const TlcRun *run, const char *text, bool last)
{
    g_autoptr(GRegex) regex = place_regex();
    g_autoptr(GMatchInfo) match = NULL;
    TlaPlace found = {0};
    for (bool more = text && g_regex_match(regex, text, 0, &match); more && (last || !found.path);
         more = g_match_info_next(match, NULL)) {
        TlaPlace place = place_matched(run, match);
        found = place.path ? place : found;
    }
    return found;
}

TlaPlace tla_place_first(const TlcRun *run, const char *text)
{
    return find_place(run, text, false);
}

TlaPlace tla_place_evaluating(const TlcRun *run)
{
    return find_place(run, tlc_output_last(run->output, TLC_CALL_STACK), true);
}

TlaPlace tla_place_defining(const TlcRun *run, const char *name)
{
    for (guint i = 0; i < run->spec->modules->len; i++) {
        const TlaModule *module = run->spec->modules->pdata[i];
        unsigned line = tla_module_defines(module, name);
        if (line)
            return (TlaPlace){.path = module->path, .line = line};
    }
    return (TlaPlace){0};
}

static gboolean write_place(const GMatchInfo *match, GString *text, void *run)
{
    TlaPlace place = place_matched(run, match);
    g_autofree char *module = g_match_info_fetch(match, 3);
    if (place.path)
        g_string_append_printf(text, "%s:%u", place.path, place.line);
    else
        g_string_append_printf(text, "the standard module %s", module);
    return false;
}

char *tla_places_rewrite(const TlcRun *run, const char *text)
{
    g_autoptr(GRegex) regex = place_regex();
    g_autofree char *line = tla_join_lines(text);
    return g_regex_replace_eval(regex, line, -1, 0, 0, write_place, (void *)run, NULL);
}

char *tla_join_lines(const char *text)
{
    GString *joined = g_string_new(NULL);
    for (const char *at = text + strspn(text, " \n"); *at; at += strspn(at, " \n")) {
        size_t length = strcspn(at, "\n"), kept = length;
        while (at[kept - 1] == ' ')
            kept--;
        g_string_append_len(g_string_append(joined, joined->len ? " " : ""), at, kept);
        at += length;
    }
    return g_string_free(joined, false);
}
