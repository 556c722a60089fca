#include "spind/formats.h"
#include "spind/text.h"

#include <string.h>

#define BLANKS " \t"

/* As for the preprocessor, a string that is not closed ends with its line. */
static const char *pass_string(const char *at)
{
    for (at++; *at && *at != '\n' && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

static const char *pass_comment(const char *at)
{
    if (at[1] == '/')
        return at + strcspn(at, "\n");
    for (at += 2; *at; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    return at;
}

/* Moves *at past what it has read of the directive. NULL if that is no whole #include. */
static char *read_directive(const char **at)
{
    *at += 1 + strspn(*at + 1, BLANKS);
    if (strncmp(*at, "include", strlen("include")) != 0)
        return NULL;
    *at += strlen("include") + strspn(*at + strlen("include"), BLANKS);
    if (**at != '"' && **at != '<')
        return NULL;
    const char *name = *at + 1;
    *at = name + strcspn(name, "\">\n");
    return **at && **at != '\n' ? g_strndup(name, (*at)++ - name) : NULL;
}

const char *format_next_include(const char **at, char **name)
{
    while (**at) {
        const char *start = *at;
        if (*start == '"')
            *at = pass_string(start);
        else if (start[0] == '/' && (start[1] == '/' || start[1] == '*'))
            *at = pass_comment(start);
        else if (*start != '#')
            *at += start[0] == '\\' && start[1] == '#' ? 2 : 1;
        else if ((*name = read_directive(at)))
            return start;
    }
    return NULL;
}

void format_scan_promela(G_GNUC_UNUSED const char *path, GBytes *content, GPtrArray *names)
{
    const char *bytes = g_bytes_get_data(content, NULL);
    g_autofree char *text = text_plain(bytes ? bytes : "");
    char *name;
    for (const char *at = text; format_next_include(&at, &name);)
        g_ptr_array_add(names, name);
}
