#include "store/name_pattern.h"

#include "spind/text.h"

#include <sqlite3.h>
#include <string.h>

/* A set that fnmatch and SQLite's much faster GLOB read alike, once [! is spelled [^. */
#define PLAIN_SET "\\[[!^]?+(?:[[:alnum:]]-[[:alnum:]]|[^][-])+\\]"

struct NamePattern {
    char *glob;
    char *loose;     /* for sqlite3_strglob: it matches whatever `glob` matches as a pattern */
    char **literals; /* every matching name holds each of them */
};

static char *replace(const char *expression, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

NamePattern *name_pattern_new(const char *glob)
{
    NamePattern *pattern = g_new(NamePattern, 1);
    g_autofree char *without_sets = replace(PLAIN_SET, glob, "?");
    g_autofree char *outline = NULL;
    if (strchr(without_sets, '[')) {
        outline = replace("\\[(.*\\])?", glob, "*");
        pattern->loose = g_strdup(outline);
    } else {
        outline = g_strdup(without_sets);
        pattern->loose = replace("\\[!", glob, "[^");
    }
    pattern->glob = g_strdup(glob);
    pattern->literals = g_strsplit_set(outline, "*?", -1);
    return pattern;
}

void name_pattern_free(NamePattern *pattern)
{
    g_free(pattern->glob);
    g_free(pattern->loose);
    g_strfreev(pattern->literals);
    g_free(pattern);
}

bool name_pattern_may_occur(const NamePattern *pattern, const char *names, size_t size)
{
    for (char **literal = pattern->literals; *literal; literal++)
        if (!memmem(names, size, *literal, strlen(*literal)))
            return false;
    return true;
}

bool name_pattern_matches(const NamePattern *pattern, const char *name)
{
    return (sqlite3_strglob(pattern->loose, name) == 0 || strcmp(pattern->glob, name) == 0) &&
           text_matches(pattern->glob, name);
}
