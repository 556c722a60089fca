#include "spind/formats.h"

#include "spind/files.h"

static const Format FORMATS[] = {
    {".json", LANGUAGE_JSON, format_scan_task},
    {".pml", LANGUAGE_PROMELA, format_scan_promela},
    {".prom", LANGUAGE_PROMELA, format_scan_promela},
    {".promela", LANGUAGE_PROMELA, format_scan_promela},
    {".spin", LANGUAGE_PROMELA, format_scan_promela},
    {".pr", LANGUAGE_PROMELA, format_scan_promela},
    {".tla", LANGUAGE_TLA, format_scan_tla},
};

const Format *format_of(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (path_has_extension(path, FORMATS[i].extension))
            return &FORMATS[i];
    return NULL;
}

bool format_is(const char *path, Language language)
{
    const Format *format = format_of(path);
    return format && format->language == language;
}

char *format_extensions(void)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", FORMATS[i].extension);
    return g_string_free(list, false);
}
