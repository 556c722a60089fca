#include "spind/formats.h"
#include "spind/text.h"

#include <string.h>

void format_scan_promela(G_GNUC_UNUSED const char *path, GBytes *content, GPtrArray *names)
{
    const char *bytes = g_bytes_get_data(content, NULL);
    g_autofree char *text = text_plain(bytes ? bytes : "");
    if (!strstr(text, "include"))
        return;
    g_autoptr(GRegex) regex =
        g_regex_new(FORMAT_PROMELA_INCLUDE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(names, g_match_info_fetch(match, 1));
}
