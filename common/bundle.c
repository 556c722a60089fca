#include "spind/bundle.h"

#include "spind/blob.h"
#include "spind/fault.h"
#include "spind/formats.h"

#define MOST_FILES 500
#define MOST_REFUSALS 50

typedef struct {
    Bundle *bundle;
    FileReader *read;
    void *root;
    GHashTable *seen;
    gint64 bytes;
} Gathering;

static void refuse(Bundle *bundle, const char *path, const GError *error)
{
    cJSON *refused = json_get(bundle->spec, "refused");
    if (!refused)
        refused = json_set_object(bundle->spec, "refused");
    if (cJSON_GetArraySize(refused) < MOST_REFUSALS)
        json_set_fault(json_set_object(refused, path), error);
}

static bool has_room(Gathering *gathering, GBytes *content, GError **error)
{
    gathering->bytes += g_bytes_get_size(content);
    return (gathering->bytes <= BLOB_MAX_SIZE &&
            g_tree_nnodes(gathering->bundle->files) < MOST_FILES) ||
           fault(error, FAULT_LIMIT, "a task may have at most %d files and %d MiB", MOST_FILES,
                 (int)(BLOB_MAX_SIZE / MIB));
}

static void gather(Gathering *gathering, const char *path, const Format *named_by)
{
    if (!g_hash_table_add(gathering->seen, g_strdup(path)))
        return;
    g_autofree char *key = g_utf8_make_valid(path, -1);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = gathering->read(gathering->root, path, &error);
    if (!content || !has_room(gathering, content, &error)) {
        if (error)
            refuse(gathering->bundle, key, error);
        return;
    }
    files_put(gathering->bundle->files, key, content);

    const Format *format = format_of(path) ? format_of(path) : named_by;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (format)
        format->scan(path, content, names);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *needed = path_resolve(path, names->pdata[i]);
        if (needed)
            gather(gathering, needed, format);
    }
}

Bundle *bundle_gather(const char *entry, FileReader *read, void *root)
{
    Bundle *bundle = g_new(Bundle, 1);
    *bundle = (Bundle){cJSON_CreateObject(), files_new()};
    json_set_text(bundle->spec, "entry", entry);
    bundle_add(bundle, entry, read, root);
    return bundle;
}

void bundle_add(Bundle *bundle, const char *path, FileReader *read, void *root)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gathering gathering = {bundle, read, root, seen, 0};
    files_each (file, bundle->files)
        gathering.bytes += g_bytes_get_size(file_content(file));
    gather(&gathering, path, NULL);
}

void bundle_free(Bundle *bundle)
{
    cJSON_Delete(bundle->spec);
    g_tree_unref(bundle->files);
    g_free(bundle);
}
