#include "api/zip.h"

#include "spind/fault.h"

#include <archive.h>
#include <archive_entry.h>

#define MOST_MIB 256

struct Zip {
    struct archive *archive;
    char *top;
    GByteArray *bytes;
};

static la_ssize_t append(G_GNUC_UNUSED struct archive *archive, void *bytes, const void *data,
                         size_t size)
{
    g_byte_array_append(bytes, data, size);
    return size;
}

Zip *zip_new(const char *top)
{
    Zip *zip = g_new(Zip, 1);
    *zip = (Zip){archive_write_new(), g_strdelimit(g_strdup(top), "/\\.", '_'), g_byte_array_new()};
    archive_write_set_format_zip(zip->archive);
    archive_write_set_options(zip->archive, "compression-level=1");
    archive_write_set_bytes_in_last_block(zip->archive, 1);
    archive_write_open(zip->archive, zip->bytes, NULL, append, NULL);
    return zip;
}

void zip_free(Zip *zip)
{
    archive_write_free(zip->archive);
    g_byte_array_unref(zip->bytes);
    g_free(zip->top);
    g_free(zip);
}

static bool add_file(Zip *zip, const char *path, GBytes *content)
{
    size_t size;
    const void *data = g_bytes_get_data(content, &size);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    archive_entry_set_mtime(entry, time(NULL), 0);
    bool added = archive_write_header(zip->archive, entry) >= ARCHIVE_WARN &&
                 archive_write_data(zip->archive, data, size) >= 0;
    archive_entry_free(entry);
    return added;
}

bool zip_add(void *data, const char *folder, Files *files, GError **error)
{
    Zip *zip = data;
    files_each (file, files) {
        /* Windows takes a backslash for a slash. */
        g_autofree char *path =
            g_strdelimit(g_build_filename(zip->top, folder, file_path(file), NULL), "\\", '_');
        if (!path_is_plain(path))
            return fault(error, FAULT_INPUT, "%s: the path leaves its folder", path);
        if (!add_file(zip, path, file_content(file)))
            return fault(error, FAULT_INTERNAL, "cannot pack %s: %s", path,
                         archive_error_string(zip->archive));
        if (zip->bytes->len > MOST_MIB * MIB)
            return fault(error, FAULT_LIMIT, "a download may have at most %d MiB; ask for a part",
                         MOST_MIB);
    }
    return true;
}

GBytes *zip_finish(Zip *zip)
{
    archive_write_close(zip->archive);
    return g_bytes_new_with_free_func(zip->bytes->data, zip->bytes->len,
                                      (GDestroyNotify)g_byte_array_unref,
                                      g_byte_array_ref(zip->bytes));
}
