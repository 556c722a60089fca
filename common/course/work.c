#include "spind/blob.h"
#include "spind/course/names.h"
#include "spind/course/work_parts.h"
#include "spind/fault.h"

#include <string.h>

#define STUDENT_BYTES (256 * MIB)
#define STUDENT_ENTRIES 50000
#define MOST_KEPT_BYTES 262144
#define MOST_LINKS_IN_A_ROW 8

bool allowance_spend(Allowance *allowance, gint64 bytes, gint64 entries, GError **error)
{
    allowance->bytes += bytes;
    allowance->entries += entries;
    if (allowance->bytes > allowance->most_bytes)
        return fault(error, FAULT_LIMIT, "unpacks to more than the limit of %d MiB for %s",
                     (int)(allowance->most_bytes / MIB), allowance->what);
    return allowance->entries <= allowance->most_entries ||
           fault(error, FAULT_LIMIT, "holds more than the limit of %d files for %s",
                 (int)allowance->most_entries, allowance->what);
}

static void file_free(void *data)
{
    WorkFile *file = data;
    g_bytes_unref(file->content);
    g_clear_error(&file->error);
    g_free(file->link);
    g_free(file->below);
    g_free(file);
}

Work *work_new(FileReader *read_disk)
{
    Work *work = g_new(Work, 1);
    *work = (Work){
        .paths = g_ptr_array_new_with_free_func(g_free),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, file_free),
        .by_name = names_index_new(),
        .mounts = g_ptr_array_new_with_free_func(g_free),
        .folders = g_string_chunk_new(256),
        .read_disk = read_disk,
        .allowance = {"one student", .most_bytes = STUDENT_BYTES, .most_entries = STUDENT_ENTRIES},
    };
    return work;
}

void work_free(Work *work)
{
    g_hash_table_unref(work->by_name);
    g_hash_table_unref(work->files);
    g_ptr_array_unref(work->paths);
    g_ptr_array_unref(work->mounts);
    g_string_chunk_free(work->folders);
    g_clear_error(&work->trouble);
    g_free(work);
}

static char *index_name(const char *path)
{
    g_autofree char *name = g_strdup(names_last_part(path));
    while (names_strip_copy_mark(name))
        continue;
    return names_fold(name);
}

static char *free_path(const Work *work, const char *path)
{
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    if (!g_hash_table_contains(work->files, valid))
        return g_steal_pointer(&valid);
    g_autofree char *stem = path_without_extension(valid);
    for (guint number = work->paths->len + 1;; number++) {
        g_autofree char *other = g_strdup_printf("%s (%u)%s", stem, number, valid + strlen(stem));
        if (!g_hash_table_contains(work->files, other))
            return g_steal_pointer(&other);
    }
}

void work_put(Work *work, const char *path, WorkFile file)
{
    char *own_path = free_path(work, path);
    if (file.root)
        file.root = g_string_chunk_insert_const(work->folders, file.root);
    if (!g_utf8_validate(names_last_part(path), -1, NULL))
        work->unreadable_name = own_path;
    g_ptr_array_add(work->paths, own_path);
    g_hash_table_insert(work->files, own_path, g_memdup2(&file, sizeof file));
    names_index_add(work->by_name, index_name(own_path), own_path);
}

Work *work_of_files(Files *files)
{
    Work *work = work_new(NULL);
    files_each (file, files)
        if (!names_is_litter(file_path(file)))
            work_put(work, file_path(file), (WorkFile){.content = g_bytes_ref(file_content(file))});
    return work;
}

void work_note_trouble(Work *work, const char *where, const GError *error)
{
    if (work->trouble && (work->trouble->code == FAULT_LIMIT || error->code != FAULT_LIMIT))
        return;
    g_clear_error(&work->trouble);
    g_autofree char *message = g_strdup_printf("%s: %s", where, error->message);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    fault(&work->trouble, g_error_matches(error, FAULT, FAULT_LIMIT) ? FAULT_LIMIT : FAULT_INPUT,
          "%s", valid);
}

void work_mount(Work *work, const char *prefix, const char *root)
{
    Mount mount = {g_string_chunk_insert_const(work->folders, prefix),
                   g_string_chunk_insert_const(work->folders, root)};
    g_ptr_array_add(work->mounts, g_memdup2(&mount, sizeof mount));
}

const GPtrArray *work_paths(const Work *work)
{
    return work->paths;
}

const GError *work_trouble(const Work *work)
{
    return work->trouble;
}

const char *work_unreadable_name(const Work *work)
{
    return work->unreadable_name;
}

/* Matching reads an answer before gathering does, so a small one is kept. */
static GBytes *read_from_disk(const Work *work, WorkFile *file, GError **error)
{
    GBytes *content = work->read_disk((char *)file->root, file->below, error);
    if (content && g_bytes_get_size(content) <= MOST_KEPT_BYTES) {
        file->content = g_bytes_ref(content);
        file->root = NULL;
    }
    return content;
}

static GBytes *read_listed(const Work *work, const char *path, int links, GError **error)
{
    WorkFile *file = path ? g_hash_table_lookup(work->files, path) : NULL;
    if (!file || links > MOST_LINKS_IN_A_ROW) {
        fault(error, FAULT_INPUT, "this link does not lead to a file in the submitted folder");
        return NULL;
    }
    if (file->root)
        return read_from_disk(work, file, error);
    if (file->link) {
        g_autofree char *target = path_resolve(path, file->link);
        return read_listed(work, target, links + 1, error);
    }
    if (file->error)
        g_propagate_error(error, g_error_copy(file->error));
    return file->content ? g_bytes_ref(file->content) : NULL;
}

/* A flat upload has lost the folder of `wanted`, and may have gained a copy mark. */
static bool stands_for(const Work *work, const char *path, const char *wanted)
{
    bool loose = work->flat && !strchr(path, '/');
    g_autofree char *goal = names_fold(loose ? names_last_part(wanted) : wanted);
    g_autofree char *name = g_strdup(path);
    do {
        g_autofree char *folded = names_fold(name);
        if (strcmp(folded, goal) == 0)
            return true;
    } while (loose && names_strip_copy_mark(name));
    return false;
}

static GBytes *read_renamed(const Work *work, const char *wanted, GError **error)
{
    g_autofree char *name = index_name(wanted);
    const GPtrArray *namesakes = g_hash_table_lookup(work->by_name, name);
    g_autoptr(GBytes) found = NULL;
    const char *found_path = NULL;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const char *path = namesakes->pdata[i];
        if (!stands_for(work, path, wanted))
            continue;
        g_autoptr(GBytes) content = read_listed(work, path, 0, error);
        if (!content)
            return NULL;
        if (found && !g_bytes_equal(found, content)) {
            fault(error, FAULT_INPUT, "this could be %s or %s, which differ", found_path, path);
            return NULL;
        }
        if (!found)
            found = g_steal_pointer(&content);
        found_path = path;
    }
    return g_steal_pointer(&found);
}

GBytes *work_read(void *root, const char *path, GError **error)
{
    const Work *work = root;
    if (g_hash_table_contains(work->files, path))
        return read_listed(work, path, 0, error);
    for (guint i = 0; i < work->mounts->len; i++) {
        const Mount *mount = work->mounts->pdata[i];
        if (!g_str_has_prefix(path, mount->prefix))
            continue;
        GError *refusal = NULL;
        GBytes *content = work->read_disk(mount->root, path + strlen(mount->prefix), &refusal);
        if (refusal)
            g_propagate_error(error, refusal);
        if (content || refusal)
            return content;
    }
    return read_renamed(work, path, error);
}
