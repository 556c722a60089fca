#include "submit/collect.h"

#include "spind/formats.h"
#include "submit/folder.h"

#include <string.h>

static const char *entry_of(const Task *task)
{
    return json_text(task->bundle->spec, "entry");
}

static Task *task_new(const char *entry, FileReader *read, void *root)
{
    Task *task = g_new0(Task, 1);
    task->bundle = bundle_gather(entry, read, root);
    task->name = path_without_extension(entry_of(task));
    return task;
}

static void task_free(void *data)
{
    Task *task = data;
    if (!task)
        return;
    bundle_free(task->bundle);
    g_free(task->name);
    g_free(task->origin);
    g_free(task);
}

GPtrArray *task_list_new(void)
{
    return g_ptr_array_new_with_free_func(task_free);
}

static void note_needs(const Task *task, GHashTable *needed)
{
    files_each (file, task->bundle->files)
        if (strcmp(file_path(file), entry_of(task)) != 0)
            g_hash_table_add(needed, (char *)file_path(file));
    json_each (refusal, json_get(task->bundle->spec, "refused"))
        if (strcmp(refusal->string, entry_of(task)) != 0)
            g_hash_table_add(needed, refusal->string);
}

/* The second round takes files that only need each other, which would otherwise go unchecked. */
static void choose(const GPtrArray *candidates, bool *chosen)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) covered = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < candidates->len; i++)
        note_needs(candidates->pdata[i], needed);
    for (int round = 0; round < 2; round++)
        for (guint i = 0; i < candidates->len; i++) {
            const char *entry = entry_of(candidates->pdata[i]);
            if (!chosen[i] && (format_of(entry)->always_a_task ||
                               !g_hash_table_contains(round ? covered : needed, entry))) {
                chosen[i] = true;
                note_needs(candidates->pdata[i], covered);
            }
        }
}

void collect_from_listing(const GPtrArray *paths, FileReader *read, void *root, GPtrArray *tasks)
{
    g_autoptr(GPtrArray) candidates = task_list_new();
    for (guint i = 0; i < paths->len; i++)
        if (format_of(paths->pdata[i]))
            g_ptr_array_add(candidates, task_new(paths->pdata[i], read, root));
    g_autofree bool *chosen = g_new0(bool, candidates->len + 1);
    choose(candidates, chosen);
    for (guint i = 0; i < candidates->len; i++)
        if (chosen[i])
            g_ptr_array_add(tasks, g_steal_pointer(&candidates->pdata[i]));
}

static bool collect_path(const char *path, bool recursive, GPtrArray *tasks, GError **error)
{
    g_autofree char *real = folder_open(path, error);
    if (!real)
        return false;
    guint first = tasks->len;
    bool is_folder = g_file_test(real, G_FILE_TEST_IS_DIR);
    g_autofree char *origin = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    if (is_folder) {
        g_autoptr(GPtrArray) paths = folder_list(real, recursive, error);
        if (!paths)
            return false;
        collect_from_listing(paths, folder_read, real, tasks);
    } else {
        g_autofree char *root = folder_open(origin, error);
        g_autofree char *entry = g_path_get_basename(path);
        if (!root)
            return false;
        g_ptr_array_add(tasks, task_new(entry, folder_read, root));
    }
    for (guint i = first; i < tasks->len; i++)
        ((Task *)tasks->pdata[i])->origin = g_utf8_make_valid(origin, -1);
    return true;
}

static char *with_origin(const Task *task, const char *name)
{
    return strcmp(task->origin, ".") == 0 ? g_strdup(name)
                                          : g_build_filename(task->origin, name, NULL);
}

/* A file that several PATHs reach is checked once. */
static void drop_repeats(GPtrArray *tasks)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint kept = 0;
    for (guint i = 0; i < tasks->len; i++) {
        Task *task = g_steal_pointer(&tasks->pdata[i]);
        g_autofree char *path = with_origin(task, entry_of(task));
        bool renamed = strstr(path, "\uFFFD"); /* names that are not UTF-8 can only look alike */
        if (g_hash_table_add(seen, g_canonicalize_filename(path, NULL)) || renamed)
            tasks->pdata[kept++] = task;
        else
            task_free(task);
    }
    g_ptr_array_set_size(tasks, kept);
}

enum { ADD_ORIGIN, ADD_EXTENSION, ADD_NUMBER, REMEDIES };

static char *other_name(const Task *task, int remedy, guint index)
{
    if (remedy == ADD_ORIGIN)
        return with_origin(task, task->name);
    if (remedy == ADD_EXTENSION) {
        const char *extension = strrchr(entry_of(task), '.');
        return g_strconcat(task->name, extension, NULL);
    }
    return g_strdup_printf("%s (%u)", task->name, index + 1);
}

static void separate_names(GPtrArray *tasks, int remedy)
{
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) clashing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        const Task *earlier = g_hash_table_lookup(first, task->name);
        if (!earlier)
            g_hash_table_insert(first, task->name, task);
        else if (remedy != ADD_ORIGIN || strcmp(earlier->origin, task->origin) != 0)
            g_hash_table_add(clashing, g_strdup(task->name));
    }
    for (guint i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        if (g_hash_table_contains(clashing, task->name)) {
            char *name = other_name(task, remedy, i);
            g_free(task->name);
            task->name = name;
        }
    }
}

GPtrArray *collect_tasks(const char *const *paths, bool recursive, GError **error)
{
    g_autoptr(GPtrArray) tasks = task_list_new();
    for (; *paths; paths++)
        if (!collect_path(*paths, recursive, tasks, error))
            return NULL;
    drop_repeats(tasks);
    for (int remedy = 0; remedy < REMEDIES; remedy++)
        separate_names(tasks, remedy);
    return g_steal_pointer(&tasks);
}
