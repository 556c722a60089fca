#include "submit/collect.h"

#include "submit/choose.h"
#include "submit/folder.h"
#include "submit/left_out.h"

#include <string.h>

const char *task_entry(const Task *task)
{
    return json_text(task->bundle->spec, "entry");
}

Task *task_new(const char *entry, FileReader *read, void *root)
{
    Task *task = g_new0(Task, 1);
    task->bundle = bundle_gather(entry, read, root);
    task->name = path_without_extension(task_entry(task));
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

void task_add_config(Task *task, const char *name)
{
    cJSON *spec = task->bundle->spec, *configs = json_get(spec, "configs");
    json_each (config, configs)
        if (strcmp(config->valuestring, name) == 0)
            return;
    json_append_text(configs ? configs : json_set_array(spec, "configs"), name);
}

static bool collect_folder(char *real, const char *origin, bool recursive, GPtrArray *tasks,
                           GPtrArray *left_out, GError **error)
{
    if (left_out)
        return choose_in_folder(real, origin, NULL, recursive, tasks, left_out, error);
    g_autoptr(GPtrArray) paths = folder_list(real, recursive, error);
    if (paths)
        collect_from_listing(paths, folder_read, real, tasks);
    return paths;
}

/* A file, or a Toolbox folder, whose spec lies beside it. */
static bool collect_member(const char *origin, const char *name, bool is_folder, GPtrArray *tasks,
                           GPtrArray *left_out, GError **error)
{
    g_autofree char *root = folder_open(origin, error), *only = g_strconcat(name, "/", NULL);
    if (!root)
        return false;
    if (is_folder)
        return choose_in_folder(root, origin, only, false, tasks, left_out, error);
    Task *task = left_out ? choose_file(root, name, error) : task_new(name, folder_read, root);
    if (task)
        g_ptr_array_add(tasks, task);
    return task;
}

static bool collect_path(const char *path, bool recursive, GPtrArray *tasks, GPtrArray *left_out,
                         GError **error)
{
    g_autofree char *real = folder_open(path, error), *name = g_path_get_basename(path);
    if (!real)
        return false;
    guint first = tasks->len;
    bool is_folder = g_file_test(real, G_FILE_TEST_IS_DIR);
    bool is_root = is_folder && !(left_out && g_str_has_suffix(name, ".toolbox"));
    g_autofree char *trimmed = g_strndup(path, g_strrstr(path, name) - path + strlen(name));
    g_autofree char *origin = is_root ? g_strdup(path) : g_path_get_dirname(trimmed);
    if (is_root ? !collect_folder(real, origin, recursive, tasks, left_out, error)
                : !collect_member(origin, name, is_folder, tasks, left_out, error))
        return false;
    for (guint i = first; i < tasks->len; i++)
        ((Task *)tasks->pdata[i])->origin = g_utf8_make_valid(origin, -1);
    return true;
}

static char *canonical(const char *origin, const char *name)
{
    g_autofree char *path = folder_join(origin, name);
    return g_canonicalize_filename(path, NULL);
}

static void take_configs(Task *into, const Task *from)
{
    json_each (config, json_get(from->bundle->spec, "configs")) {
        g_autofree char *source = path_resolve(task_entry(from), config->valuestring);
        g_autofree char *target = path_resolve(task_entry(into), config->valuestring);
        GBytes *content = source && target ? files_get(from->bundle->files, source) : NULL;
        if (content)
            files_put(into->bundle->files, target, content);
        task_add_config(into, config->valuestring);
    }
}

/* A file that several PATHs reach is checked once. */
static void drop_repeats(GPtrArray *tasks)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint kept = 0;
    for (guint i = 0; i < tasks->len; i++) {
        Task *task = g_steal_pointer(&tasks->pdata[i]);
        g_autofree char *path = canonical(task->origin, task_entry(task));
        bool renamed = strstr(path, "\uFFFD"); /* names that are not UTF-8 can only look alike */
        Task *earlier = renamed ? NULL : g_hash_table_lookup(seen, path);
        if (earlier) {
            take_configs(earlier, task);
            task_free(task);
        } else {
            g_hash_table_insert(seen, g_steal_pointer(&path), task);
            tasks->pdata[kept++] = task;
        }
    }
    g_ptr_array_set_size(tasks, kept);
}

/* What one folder leaves out, a task may still need, or another PATH may name. */
static void drop_reached(GPtrArray *left_out, const GPtrArray *tasks)
{
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) sent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < tasks->len; i++) {
        const Task *task = tasks->pdata[i];
        g_hash_table_add(entries, canonical(task->origin, task_entry(task)));
        files_each (file, task->bundle->files)
            g_hash_table_add(sent, canonical(task->origin, file_path(file)));
    }
    for (guint i = left_out->len; i-- > 0;) {
        const LeftOut *entry = left_out->pdata[i];
        if (!g_hash_table_add(entry->is_part ? entries : sent, canonical(".", entry->file)))
            g_ptr_array_remove_index(left_out, i);
    }
}

enum { ADD_ORIGIN, ADD_EXTENSION, ADD_NUMBER, REMEDIES };

static char *other_name(const Task *task, int remedy, guint index)
{
    if (remedy == ADD_ORIGIN)
        return folder_join(task->origin, task->name);
    if (remedy == ADD_EXTENSION) {
        const char *extension = strrchr(task_entry(task), '.');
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

GPtrArray *collect_run(const char *const *paths, bool recursive, GPtrArray *left_out,
                       GError **error)
{
    g_autoptr(GPtrArray) tasks = task_list_new();
    for (; *paths; paths++)
        if (!collect_path(*paths, recursive, tasks, left_out, error))
            return NULL;
    drop_repeats(tasks);
    if (left_out && left_out->len > 0)
        drop_reached(left_out, tasks);
    for (int remedy = 0; remedy < REMEDIES; remedy++)
        separate_names(tasks, remedy);
    return g_steal_pointer(&tasks);
}

GPtrArray *collect_tasks(const char *const *paths, bool recursive, GError **error)
{
    return collect_run(paths, recursive, NULL, error);
}
