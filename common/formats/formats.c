#include "spind/formats.h"

#include "spind/files.h"

static const Format FORMATS[] = {
    {".json", format_scan_task, true},
    {".pml", format_scan_promela, false},
    {".tla", format_scan_tla, false},
};

const Format *format_of(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (path_has_extension(path, FORMATS[i].extension))
            return &FORMATS[i];
    return NULL;
}

char *format_extensions(void)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", FORMATS[i].extension);
    return g_string_free(list, false);
}
