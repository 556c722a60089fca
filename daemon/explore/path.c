#include "explore/path.h"

Path *path_new(void)
{
    Path *path = g_new(Path, 1);
    *path = (Path){g_array_new(false, false, sizeof(Stop)),
                   g_array_new(false, false, sizeof(uint32_t)), PATH_NO_CYCLE};
    return path;
}

void path_free(Path *path)
{
    if (!path)
        return;
    g_array_unref(path->stops);
    g_array_unref(path->keys);
    g_free(path);
}

void path_add(Path *path, const uint32_t *key, unsigned words, uint64_t movers)
{
    Stop stop = {path->keys->len, words, movers};
    g_array_append_val(path->stops, stop);
    g_array_append_vals(path->keys, key, words);
}

void path_reverse(Path *path)
{
    Stop *stops = (Stop *)path->stops->data;
    for (guint low = 0, high = path->stops->len - 1; low < high; low++, high--) {
        Stop stop = stops[low];
        stops[low] = stops[high];
        stops[high] = stop;
    }
}
