#include "class_samples.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <unistd.h>

Scratch *scratch_new(void)
{
    return g_dir_make_tmp("spind-class-XXXXXX", NULL);
}

void scratch_free(Scratch *scratch)
{
    folder_remove(scratch);
    g_free(scratch);
}

Files *sample_files(const char *const *pairs)
{
    Files *files = files_new();
    for (; *pairs; pairs += 2)
        files_put_text(files, pairs[0], pairs[1]);
    return files;
}

static const char *link_target(GBytes *content, const char *arrow)
{
    size_t size;
    const char *text = g_bytes_get_data(content, &size);
    return size > 3 && strncmp(text, arrow, 3) == 0 ? text + 3 : NULL;
}

static void write_entry(struct archive *archive, const char *path, GBytes *content)
{
    struct archive_entry *entry = archive_entry_new();
    const char *soft = link_target(content, "-> "), *hard = link_target(content, "=> ");
    size_t size = soft || hard ? 0 : g_bytes_get_size(content);
    archive_entry_set_pathname(entry, path);
    archive_entry_set_filetype(entry, soft                          ? AE_IFLNK
                                      : g_str_has_suffix(path, "/") ? AE_IFDIR
                                                                    : AE_IFREG);
    archive_entry_set_perm(entry, 0755);
    archive_entry_set_size(entry, size);
    if (soft)
        archive_entry_set_symlink(entry, soft);
    if (hard)
        archive_entry_set_hardlink(entry, hard);
    g_assert_cmpint(archive_write_header(archive, entry), ==, ARCHIVE_OK);
    if (size > 0)
        archive_write_data(archive, g_bytes_get_data(content, NULL), size);
    archive_entry_free(entry);
}

static la_ssize_t append(G_GNUC_UNUSED struct archive *archive, void *out, const void *data,
                         size_t size)
{
    g_string_append_len(out, data, size);
    return size;
}

void sample_put_archive(Files *files, const char *path, Files *content)
{
    GString *out = g_string_new(NULL);
    struct archive *archive = archive_write_new();
    archive_write_set_format_filter_by_ext(archive, path);
    archive_write_set_bytes_per_block(archive, 0);
    archive_write_open(archive, out, NULL, append, NULL);
    files_each (file, content)
        write_entry(archive, file_path(file), file_content(file));
    archive_write_free(archive);
    g_tree_unref(content);
    g_autoptr(GBytes) packed = g_string_free_to_bytes(out);
    files_put(files, path, packed);
}

char *sample_write(const Scratch *scratch, Files *files, const char *name)
{
    files_each (file, files) {
        g_autofree char *path = g_strconcat(scratch, "/", file_path(file), NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        const char *target = link_target(file_content(file), "-> ");
        g_assert_cmpint(g_mkdir_with_parents(folder, 0777), ==, 0);
        if (target)
            g_assert_cmpint(symlink(target, path), ==, 0);
        else if (!g_str_has_suffix(path, "/"))
            g_assert_true(file_write(path, file_content(file), NULL));
    }
    return g_build_filename(scratch, name, NULL);
}

Class *sample_class(const Scratch *scratch, const char *name, Files *files)
{
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    if (strchr(name, '.')) {
        g_autoptr(Files) packed = files_new();
        sample_put_archive(packed, name, g_tree_ref(files));
        g_free(sample_write(scratch, packed, ""));
    } else {
        g_free(sample_write(path, files, ""));
    }
    g_autoptr(GError) error = NULL;
    Class *class = class_open(path, &(Intake){0}, &error);
    g_assert_no_error(error);
    return class;
}
