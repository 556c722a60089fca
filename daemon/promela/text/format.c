#include "promela/text/format.h"

#include <string.h>

#define FORMAT_FLAGS "-+ #.l" G_CSET_DIGITS

char *pml_format_of(const char *literal)
{
    g_autofree char *inner = g_strndup(literal + 1, strlen(literal) - 2);
    return g_strcompress(inner);
}

char pml_next_conversion(const char **at, GString *literal)
{
    while (**at) {
        char c = *(*at)++;
        if (c == '%' && **at == '%') {
            (*at)++;
        } else if (c == '%') {
            *at += strspn(*at, FORMAT_FLAGS);
            return **at ? *(*at)++ : 0;
        }
        if (literal)
            g_string_append_c(literal, c);
    }
    return 0;
}
