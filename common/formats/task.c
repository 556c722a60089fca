#include "spind/files.h"
#include "spind/formats.h"
#include "spind/json_file.h"

#include <string.h>

static void add_name(GPtrArray *names, const char *name)
{
    /* Java code is never input: TLC would run it. */
    if (name && !path_has_extension(name, ".class") && !path_has_extension(name, ".jar"))
        g_ptr_array_add(names, g_strdup(name));
}

void format_scan_task(const char *path, GBytes *content, GPtrArray *names)
{
    /* Trace tasks name no file and can be huge, so they are left unparsed. */
    if (!strstr(g_bytes_get_data(content, NULL), "\"model\""))
        return;
    g_autoptr(cJSON) task = json_file_parse(content, path, NULL);
    add_name(names, json_text(task, "model"));
    json_each (test, json_get(task, "tests"))
        add_name(names, json_text(test, "config"));
}
