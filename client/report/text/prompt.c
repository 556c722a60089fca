#include "report/text/prompt.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

char *prompt_read(const char *prompt)
{
    g_autofree char *line = NULL;
    size_t size = 0;
    fputs(prompt, stdout);
    fflush(stdout);
    bool has_line = getline(&line, &size, stdin) >= 0;
    if (!has_line || !isatty(STDIN_FILENO))
        putchar('\n');
    return has_line ? g_strstrip(g_steal_pointer(&line)) : NULL;
}

bool prompt_abbreviates(const char *command, const char *word)
{
    return g_ascii_strncasecmp(command, word, strlen(command)) == 0;
}
