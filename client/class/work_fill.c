#include "class/work_fill.h"

#include "spind/course/names.h"
#include "spind/fault.h"
#include "submit/folder.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define ARCHIVE_BYTES (64 * MIB)
#define ARCHIVE_ENTRIES 20000
#define MOST_NESTED_ARCHIVES 4

typedef struct {
    Work *work;
    const Intake *intake;
    Allowance *allowance;
    int depth; /* archives around the file at hand */
} Filling;

static void add_entry(Filling filling, const char *folder, const char *name, Unpacker *unpacker);

static void unpack(Filling filling, const char *path, GBytes *content)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Unpacker) unpacker = NULL;
    if (++filling.depth > MOST_NESTED_ARCHIVES)
        fault(&error, FAULT_LIMIT, "archives may be nested at most %d deep", MOST_NESTED_ARCHIVES);
    else
        unpacker = unpacker_of_bytes(content, filling.intake, filling.allowance, &error);
    for (const char *name; unpacker && (name = unpacker_next(unpacker, &error));)
        add_entry(filling, path, name, unpacker);
    if (error)
        work_note_trouble(filling.work, path, error);
}

/* Each outermost archive has an allowance of its own, so a bomb spares the files beside it. */
static void unpack_outermost(Work *work, const Intake *intake, const char *path, GBytes *content)
{
    g_autoptr(GError) error = NULL;
    Allowance allowance = {"one archive", .most_bytes = ARCHIVE_BYTES,
                           .most_entries = ARCHIVE_ENTRIES};
    if (allowance_spend(&work->allowance, 0, 0, &error))
        unpack((Filling){work, intake, &allowance, 0}, path, content);
    else
        work_note_trouble(work, path, error);
    allowance_spend(&work->allowance, allowance.bytes, allowance.entries, NULL);
}

/* Takes `content` or, where there is none, `error`. */
static void add_content(Filling filling, const char *path, GBytes *content, GError *error)
{
    if (!names_archive_extension(path)) {
        work_put(filling.work, path, (WorkFile){.content = content, .error = error});
        return;
    }
    if (error)
        work_note_trouble(filling.work, path, error);
    else if (content && filling.depth == 0)
        unpack_outermost(filling.work, filling.intake, path, content);
    else if (content)
        unpack(filling, path, content);
    g_clear_error(&error);
    g_bytes_unref(content);
}

static void add_entry(Filling filling, const char *folder, const char *name, Unpacker *unpacker)
{
    if (!*name || g_str_has_suffix(name, "/"))
        return;
    GError *error = NULL;
    g_autofree char *plain = path_resolve("", name);
    if (!plain) {
        fault(&error, FAULT_INPUT, "this path leaves the student's folder, so it was ignored");
        work_note_trouble(filling.work, name, error);
        g_error_free(error);
        return;
    }
    if (names_is_litter(plain))
        return;
    g_autofree char *path = g_build_filename(folder, plain, NULL);
    char *link = unpacker_link(unpacker);
    if (link) {
        work_put(filling.work, path, (WorkFile){.link = link});
        return;
    }
    GBytes *content = unpacker_read(unpacker, filling.allowance, &error);
    add_content(filling, path, content, error);
}

void work_add_entry(Work *work, const Intake *intake, const char *path, Unpacker *unpacker)
{
    add_entry((Filling){work, intake, &work->allowance, 0}, "", path, unpacker);
}

void work_add_from_disk(Work *work, const Intake *intake, const char *path, const char *root,
                        const char *below)
{
    GError *error = NULL;
    if (!*below || g_str_has_suffix(below, "/")) {
        g_autofree char *folder = g_build_filename(root, below, NULL);
        if (access(folder, R_OK | X_OK) != 0) {
            fault(&error, FAULT_INPUT, "%s", g_strerror(errno));
            work_note_trouble(work, *path ? path : "the folder", error);
            g_error_free(error);
        }
    } else if (names_archive_extension(path)) {
        GBytes *content = folder_read((char *)root, below, &error);
        add_content((Filling){work, intake, NULL, 0}, path, content, error);
    } else {
        g_autofree char *name = intake_name(intake, path);
        work_put(work, name, (WorkFile){.root = root, .below = g_strdup(below)});
    }
}

static void list_below(const char *root, const char *below, GPtrArray *paths)
{
    g_autofree char *path = g_build_filename(root, below, NULL);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] == '.' || names_is_litter(entry->d_name))
            continue;
        g_autofree char *whole = g_build_filename(path, entry->d_name, NULL);
        bool is_folder = entry->d_type != DT_REG && g_file_test(whole, G_FILE_TEST_IS_DIR);
        char *relative = g_strconcat(below, entry->d_name, is_folder ? "/" : "", NULL);
        g_ptr_array_add(paths, relative);
        if (is_folder && !g_file_test(whole, G_FILE_TEST_IS_SYMLINK))
            list_below(root, relative, paths);
    }
    if (folder)
        closedir(folder);
}

GPtrArray *work_list_disk(const char *root)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    list_below(root, "", paths);
    g_ptr_array_sort(paths, folder_compare_names);
    return paths;
}

static void add_folder(Work *work, const Intake *intake, const char *prefix, const char *root)
{
    work_mount(work, prefix, root);
    work_add_from_disk(work, intake, prefix, root, "");
    g_autoptr(GPtrArray) paths = work_list_disk(root);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *path = g_strconcat(prefix, paths->pdata[i], NULL);
        work_add_from_disk(work, intake, path, root, paths->pdata[i]);
    }
}

/* Among several folders each keeps its whole real path, so `part1` and `part2` stay apart. */
static char *prefix_of(const char *root, bool alone)
{
    return alone || !root[1] ? g_strdup("") : g_strconcat(root + 1, "/", NULL);
}

static bool add_path(Work *work, const Intake *intake, const char *path, bool alone, GError **error)
{
    g_autofree char *real = folder_open(path, error);
    if (!real)
        return false;
    if (g_file_test(real, G_FILE_TEST_IS_DIR)) {
        g_autofree char *prefix = prefix_of(real, alone);
        add_folder(work, intake, prefix, real);
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *root = folder_open(folder, error);
    if (!root)
        return false;
    g_autofree char *prefix = prefix_of(root, alone);
    g_autofree char *own_path = g_strconcat(prefix, names_last_part(path), NULL);
    work_mount(work, prefix, root);
    work_add_from_disk(work, intake, own_path, root, names_last_part(path));
    return true;
}

static bool in_one_folder(const char *const *paths)
{
    g_autofree char *first = paths[0] ? g_path_get_dirname(paths[0]) : NULL;
    for (size_t i = 0; paths[i] && paths[1]; i++) {
        g_autofree char *folder = g_path_get_dirname(paths[i]);
        if (strcmp(folder, first) != 0 || g_file_test(paths[i], G_FILE_TEST_IS_DIR))
            return false;
    }
    return true;
}

Work *work_open(const char *const *paths, const Intake *intake, GError **error)
{
    g_autoptr(Work) work = work_new(folder_read);
    bool alone = in_one_folder(paths);
    for (; *paths; paths++)
        if (!add_path(work, intake, *paths, alone, error))
            return NULL;
    return g_steal_pointer(&work);
}
