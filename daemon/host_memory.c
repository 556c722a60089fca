/* libuv reads a cgroup's limit too, but in 1.44 only that of version 1, and only at its root. */
#include "host_memory.h"

#include "spind/blob.h"

#include <uv.h>

int host_memory_installed_mb(void)
{
    return uv_get_total_memory() / MIB;
}

/* A container sees its own group as the top, whatever its path is, so a missing file is no fault.
 */
static gint64 lowest_limit(const char *top, const char *group, const char *file)
{
    g_autofree char *path = g_build_filename(top, group, file, NULL), *text = NULL;
    g_autofree char *parent = g_path_get_dirname(group);
    gint64 limit = G_MAXINT64;
    if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
        limit = g_ascii_strtoll(text, NULL, 10);
    gint64 above = g_str_equal(parent, group) ? limit : lowest_limit(top, parent, file);
    return MIN(limit, above);
}

int host_memory_allowed_mb(const char *root)
{
    static const struct {
        const char *controllers, *folder, *file;
    } LIMITS[] = {{"", "", "memory.max"},
                  {"", "", "memory.high"},
                  {"memory", "memory", "memory.limit_in_bytes"}};
    g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL), *groups = NULL;
    gint64 lowest = host_memory_installed_mb();
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &groups, NULL, NULL) ? groups : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        for (size_t i = 0; i < G_N_ELEMENTS(LIMITS) && g_strv_length(fields) == 3; i++) {
            if (!g_str_equal(fields[1], LIMITS[i].controllers))
                continue;
            g_autofree char *top = g_build_filename(root, "sys/fs/cgroup", LIMITS[i].folder, NULL);
            gint64 limit = lowest_limit(top, fields[2], LIMITS[i].file) / MIB;
            lowest = MIN(lowest, limit);
        }
    }
    return lowest;
}
