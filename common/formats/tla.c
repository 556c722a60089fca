#include "spind/files.h"
#include "spind/formats.h"
#include "spind/tla_text.h"

void format_scan_tla(const char *path, GBytes *content, GPtrArray *names)
{
    if (!path_has_extension(path, ".tla"))
        return;
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *stem = path_without_extension(file);
    g_ptr_array_add(names, g_strconcat(stem, ".cfg", NULL));

    g_autofree char *text = tla_text_clean(g_bytes_get_data(content, NULL));
    g_auto(TlaOutline) outline = tla_outline(text);
    for (guint i = 0; i < outline.imports->len; i++) {
        const char *module = g_array_index(outline.imports, TlaImport, i).name;
        g_autofree char **places = tla_import_names(path, module);
        for (char **place = places; *place; place++)
            g_ptr_array_add(names, *place);
    }
    char *settings = tla_toolbox_settings(path);
    if (settings)
        g_ptr_array_add(names, settings);
}
