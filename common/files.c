#include "spind/files.h"

#include "spind/blob.h"
#include "spind/fault.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return strcmp(a, b);
}

Files *files_new(void)
{
    return g_tree_new_full(compare_paths, NULL, g_free, (GDestroyNotify)g_bytes_unref);
}

void files_put(Files *files, const char *path, GBytes *content)
{
    g_tree_replace(files, g_strdup(path), g_bytes_ref(content));
}

void files_put_text(Files *files, const char *path, const char *text)
{
    g_tree_replace(files, g_strdup(path), g_bytes_new_take(g_strdup(text), strlen(text)));
}

GBytes *files_get(Files *files, const char *path)
{
    return g_tree_lookup(files, path);
}

bool file_write(const char *path, GBytes *content, GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(content, &size);
    /* GLib 2.74 would keep the tail of a longer file. Any real obstacle stops the write too. */
    G_GNUC_UNUSED int emptied = truncate(path, 0);
    return g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

bool files_write(Files *files, const char *folder, GError **error)
{
    files_each (file, files) {
        if (!path_is_plain(file_path(file)))
            return fault(error, FAULT_INPUT, "%s: the path leaves its folder", file_path(file));
        g_autofree char *path = g_build_filename(folder, file_path(file), NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (g_mkdir_with_parents(parent, 0777) != 0)
            return fault(error, FAULT_INTERNAL, "cannot make %s: %s", parent, g_strerror(errno));
        if (!file_write(path, file_content(file), error))
            return false;
    }
    return true;
}

GBytes *file_read(const char *path, GError **error)
{
    struct stat info;
    char *data;
    size_t size;
    if (stat(path, &info) != 0 || access(path, R_OK) != 0)
        fault(error, FAULT_INPUT, "%s", g_strerror(errno));
    else if (!S_ISREG(info.st_mode))
        fault(error, FAULT_INPUT, "not a regular file");
    else if (info.st_size > BLOB_MAX_SIZE)
        fault(error, FAULT_LIMIT, "larger than the limit of %d MiB", (int)(BLOB_MAX_SIZE / MIB));
    else if (g_file_get_contents(path, &data, &size, error))
        return g_bytes_new_take(data, size);
    return NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *position)
{
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool path_is_plain(const char *path)
{
    for (;; path++) {
        size_t length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") == length)
            return false;
        path += length;
        if (!*path)
            return true;
    }
}

char *path_resolve(const char *from, const char *name)
{
    if (name[0] == '/' || name[0] == '\\')
        return NULL;
    g_autofree char *folder = g_path_get_dirname(from);
    g_autofree char *forward = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *joined = g_strconcat(folder, "/", forward, NULL);
    g_auto(GStrv) parts = g_strsplit(joined, "/", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **part = parts; *part; part++) {
        if (strcmp(*part, "..") == 0) {
            if (kept->len == 0)
                return NULL;
            g_ptr_array_set_size(kept, kept->len - 1);
        } else if (**part && strcmp(*part, ".") != 0) {
            g_ptr_array_add(kept, *part);
        }
    }
    g_ptr_array_add(kept, NULL);
    return kept->len > 1 ? g_strjoinv("/", (char **)kept->pdata) : NULL;
}

bool path_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

char *path_without_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? g_strndup(path, dot - path) : g_strdup(path);
}
