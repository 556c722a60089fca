#include "store/name_pattern.h"

#include "spind/text.h"

#include <sqlite3.h>
#include <string.h>

/* A set that fnmatch, SQLite's GLOB and a regular expression read alike, once [! is spelled [^. */
#define PLAIN_SET                                                                                  \
    "\\[[!^]?+(?:[[:alnum:]]-[[:alnum:]]|[^][\\\\:.=-])(?:[[:alnum:]]-[[:alnum:]]|[^][\\\\-])*\\]"
#define ANY_CHARACTER "[^\\x00\\x80-\\xbf][\\x80-\\xbf]*+"

struct NamePattern {
    char *glob;
    char *loose;   /* for sqlite3_strglob: it matches whatever `glob` matches as a pattern */
    GRegex *regex; /* finds a match of `loose` among many names; NULL if that is too complex */
};

static char *replace(const char *expression, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(expression, G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static char *loosen(const char *glob)
{
    g_autofree char *without_sets = replace(PLAIN_SET, glob, "?");
    return strchr(without_sets, '[') ? replace("\\[(.*\\])?", glob, "*")
                                     : replace("\\[!", glob, "[^");
}

/* Appends a stretch of a loose pattern without stars, and returns where it ends. */
static const char *append_stretch(GString *regex, const char *at)
{
    for (; *at && *at != '*'; at++) {
        g_autofree char *set = *at == '[' ? g_strndup(at, strchr(at, ']') + 1 - at) : NULL;
        if (set && set[1] != '^' && g_str_is_ascii(set))
            g_string_append(regex, set);
        else if (set || *at == '?')
            g_string_append(regex, ANY_CHARACTER);
        else
            g_string_append_printf(regex, "\\x%02x", (guchar)*at);
        at += set ? strlen(set) - 1 : 0;
    }
    if (!*at)
        g_string_append(regex, "\\x00");
    return at;
}

/* The first place where a stretch fits is as good as any, so nothing needs to backtrack. */
static GRegex *compile(const char *loose)
{
    g_autoptr(GString) regex = g_string_new(NULL);
    const char *at = append_stretch(regex, loose + strspn(loose, "*"));
    while (*(at += strspn(at, "*"))) {
        g_string_append(regex, "(?>[^\\x00]*?");
        at = append_stretch(regex, at);
        g_string_append_c(regex, ')');
    }
    return g_regex_new(regex->str, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

NamePattern *name_pattern_new(const char *glob)
{
    NamePattern *pattern = g_new(NamePattern, 1);
    pattern->glob = g_strdup(glob);
    pattern->loose = loosen(glob);
    pattern->regex = compile(pattern->loose);
    return pattern;
}

void name_pattern_free(NamePattern *pattern)
{
    g_free(pattern->glob);
    g_free(pattern->loose);
    g_clear_pointer(&pattern->regex, g_regex_unref);
    g_free(pattern);
}

/* Only a pattern with a set can fail to match its own text, and few names have a bracket. */
static bool occurs_as_text(const char *glob, const char *names, size_t size)
{
    return strchr(glob, '[') && memchr(names, '[', size) && memmem(names, size, glob, strlen(glob));
}

bool name_pattern_may_occur(const NamePattern *pattern, const char *names, size_t size)
{
    g_autoptr(GError) gave_up = NULL;
    return !pattern->regex ||
           g_regex_match_full(pattern->regex, names, size, 0, 0, NULL, &gave_up) || gave_up ||
           occurs_as_text(pattern->glob, names, size);
}

bool name_pattern_matches(const NamePattern *pattern, const char *name)
{
    return (sqlite3_strglob(pattern->loose, name) == 0 || strcmp(pattern->glob, name) == 0) &&
           text_matches(pattern->glob, name);
}
