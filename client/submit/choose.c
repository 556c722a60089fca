#include "submit/choose.h"

#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/json_file.h"
#include "spind/tla_text.h"
#include "submit/folder.h"
#include "submit/left_out.h"
#include "submit/tla_folder.h"

#include <string.h>

#define TOOLBOX ".toolbox/"

typedef struct {
    char *root;
    const char *origin;
    GPtrArray *left_out;
    GPtrArray *paths;      /* all that may become or serve a task */
    GPtrArray *candidates; /* of Task */
    GHashTable *by_entry;  /* of the candidates */
    TlaFolder *tla;
} Choice;

static void leave_out(const Choice *choice, const char *path, const char *reason)
{
    if (reason)
        left_out_add(choice->left_out, choice->origin, path, reason, false);
}

static void note_needs(const Task *task, GHashTable *needed)
{
    files_each (file, task->bundle->files)
        if (strcmp(file_path(file), task_entry(task)) != 0)
            g_hash_table_insert(needed, (char *)file_path(file), (void *)task);
    json_each (refusal, json_get(task->bundle->spec, "refused"))
        if (strcmp(refusal->string, task_entry(task)) != 0)
            g_hash_table_insert(needed, refusal->string, (void *)task);
}

/* Moves to `tasks` each JSON file, each spec with "configs" and each model that no other candidate
 * needs. The second round takes files that only need each other, which would otherwise go
 * unchecked. */
static void take_tasks(GPtrArray *candidates, GPtrArray *tasks)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) covered = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree bool *chosen = g_new0(bool, candidates->len + 1);
    for (guint i = 0; i < candidates->len; i++)
        note_needs(candidates->pdata[i], needed);
    for (int round = 0; round < 2; round++)
        for (guint i = 0; i < candidates->len; i++) {
            const Task *task = candidates->pdata[i];
            if (!chosen[i] &&
                (format_is(task_entry(task), LANGUAGE_JSON) ||
                 json_get(task->bundle->spec, "configs") ||
                 !g_hash_table_contains(round ? covered : needed, task_entry(task)))) {
                chosen[i] = true;
                note_needs(task, covered);
            }
        }
    for (guint i = 0; i < candidates->len; i++)
        if (chosen[i])
            g_ptr_array_add(tasks, g_steal_pointer(&candidates->pdata[i]));
}

void collect_from_listing(const GPtrArray *paths, FileReader *read, void *root, GPtrArray *tasks)
{
    g_autoptr(GPtrArray) candidates = task_list_new();
    for (guint i = 0; i < paths->len; i++)
        if (format_of(paths->pdata[i]))
            g_ptr_array_add(candidates, task_new(paths->pdata[i], read, root));
    take_tasks(candidates, tasks);
}

/* Of a Toolbox folder only the models count: the rest is copies, snapshots and output. */
static bool is_toolbox_model(const char *path)
{
    g_autofree char *settings = tla_toolbox_settings(path);
    return settings && !strstr(settings, "_SnapShot_") &&
           (g_str_has_suffix(path, "/MC.tla") || g_str_has_suffix(path, "/MC.cfg"));
}

static void sort_path(Choice *choice, char *path, bool recursive)
{
    const char *toolbox = strstr(path, TOOLBOX), *slash = strchr(path, '/');
    bool is_config = path_has_extension(path, ".cfg");
    if (!recursive && slash && !(toolbox && toolbox < slash)) {
        if (toolbox ? is_toolbox_model(path) : is_config || format_of(path))
            leave_out(choice, path, "in a subfolder; -r includes those");
    } else if (!toolbox || is_toolbox_model(path)) {
        g_ptr_array_add(choice->paths, path);
    } else if (is_config) {
        leave_out(choice, path, "the Toolbox's record of an earlier run");
    } else if (path_has_extension(path, ".launch") && !strstr(path, "_SnapShot_")) {
        leave_out(choice, path, "the Toolbox has not written this model's MC.tla; run it there");
    }
}

/* A task of traces can be huge, and is not parsed here. */
static cJSON *parse_unless_traces(const Task *task)
{
    GBytes *content = files_get(task->bundle->files, task_entry(task));
    const char *text = content ? g_bytes_get_data(content, NULL) : NULL;
    return text && (!strstr(text, "\"tests\"") || strstr(text, "\"model\""))
               ? json_file_parse(content, task_entry(task), NULL)
               : NULL;
}

/* Beside models, JSON also serves as their manifest or data. */
static bool is_other_json(const Task *task)
{
    static const char *const KEYS[] = {"tests", "formula", "predicates", "model"};
    g_autoptr(cJSON) json = parse_unless_traces(task);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (cJSON_GetObjectItem(json, KEYS[i]))
            return false;
    return json_first(json);
}

static void note_used_configs(const Task *task, GHashTable *used)
{
    g_autoptr(cJSON) json = parse_unless_traces(task);
    const char *model = json_text(json, "model");
    if (!model || !format_is(model, LANGUAGE_TLA))
        return;
    g_autofree char *stem = path_without_extension(model), *own = g_strconcat(stem, ".cfg", NULL);
    json_each (test, json_get(json, "tests")) {
        const char *name = json_text(test, "config");
        char *path = path_resolve(task_entry(task), name ? name : own);
        if (path)
            g_hash_table_add(used, path);
    }
}

static void add_config(Task *task, char *root, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    bundle_add(task->bundle, path, folder_read, root);
    task_add_config(task, name);
}

static void deal_configs(Choice *choice)
{
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < choice->candidates->len; i++)
        if (format_is(task_entry(choice->candidates->pdata[i]), LANGUAGE_JSON))
            note_used_configs(choice->candidates->pdata[i], used);
    for (guint i = 0; i < choice->paths->len; i++) {
        const char *path = choice->paths->pdata[i];
        if (!path_has_extension(path, ".cfg") || g_hash_table_contains(used, path))
            continue;
        g_autofree char *why = NULL;
        const char *spec = tla_folder_spec_of(choice->tla, path, &why);
        if (spec)
            add_config(g_hash_table_lookup(choice->by_entry, spec), choice->root, path);
        leave_out(choice, path, why);
    }
}

static void drop_non_tasks(Choice *choice)
{
    bool has_models = false;
    for (guint i = 0; i < choice->candidates->len; i++)
        has_models |= !format_is(task_entry(choice->candidates->pdata[i]), LANGUAGE_JSON);
    g_autoptr(GPtrArray) all = g_steal_pointer(&choice->candidates);
    choice->candidates = task_list_new();
    for (guint i = 0, next = 0; i < choice->paths->len; i++) {
        const char *path = choice->paths->pdata[i];
        if (!format_of(path))
            continue;
        Task **task = (Task **)&all->pdata[next++];
        if (has_models && format_is(path, LANGUAGE_JSON) && is_other_json(*task))
            leave_out(choice, path, "not a task: it has no \"tests\"");
        else if (format_is(path, LANGUAGE_TLA) && !json_get((*task)->bundle->spec, "configs") &&
                 !tla_folder_is_spec(choice->tla, path))
            leave_out(choice, path, "no .cfg belongs to this module");
        else
            g_ptr_array_add(choice->candidates, g_steal_pointer(task));
    }
}

/* `first` is where this folder's tasks start. */
static void name_the_rest(const Choice *choice, const GPtrArray *tasks, guint first)
{
    g_autoptr(GHashTable) needed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = first; i < tasks->len; i++)
        note_needs(tasks->pdata[i],
                   format_is(task_entry(tasks->pdata[i]), LANGUAGE_JSON) ? named : needed);
    for (guint i = 0; i < choice->paths->len; i++) {
        const char *path = choice->paths->pdata[i];
        const Task *user = g_hash_table_lookup(needed, path);
        GBytes *content = user ? files_get(user->bundle->files, path) : NULL;
        if (g_hash_table_contains(named, path) || path_has_extension(path, ".cfg"))
            continue;
        if (content && format_is(path, LANGUAGE_PROMELA) && left_out_starts_process(content))
            left_out_add(choice->left_out, choice->origin, path,
                         "checked only as part of a model that includes it", true);
        else if (!user && !format_of(path))
            leave_out(choice, path, left_out_suspect(choice->root, path));
    }
}

/* A task file keeps its name when a .cfg that it does not use makes its spec a task too. */
static void yield_names(GPtrArray *tasks, guint first)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = first; i < tasks->len; i++)
        if (format_is(task_entry(tasks->pdata[i]), LANGUAGE_JSON))
            g_hash_table_add(taken, ((Task *)tasks->pdata[i])->name);
    for (guint i = first; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        if (json_get(task->bundle->spec, "configs") && g_hash_table_contains(taken, task->name)) {
            g_free(task->name);
            task->name = g_strdup(task_entry(task));
        }
    }
}

bool choose_in_folder(char *root, const char *origin, const char *only, bool recursive,
                      GPtrArray *tasks, GPtrArray *left_out, GError **error)
{
    g_autofree char *unseen = NULL;
    g_autoptr(GPtrArray) listing =
        recursive ? folder_list(root, true, error) : folder_survey(root, &unseen, error);
    if (!listing)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GHashTable) by_entry = g_hash_table_new(g_str_hash, g_str_equal);
    Choice choice = {root, origin, left_out, paths, task_list_new(), by_entry, NULL};
    for (guint i = 0; i < listing->len; i++)
        if (!only || g_str_has_prefix(listing->pdata[i], only))
            sort_path(&choice, listing->pdata[i], recursive);
    if (unseen && !only)
        leave_out(&choice, unseen, "a subfolder that was not searched; -r includes those");
    for (guint i = 0; i < paths->len; i++)
        if (format_of(paths->pdata[i])) {
            Task *task = task_new(paths->pdata[i], folder_read, root);
            g_ptr_array_add(choice.candidates, task);
            g_hash_table_insert(by_entry, paths->pdata[i], task);
        }

    g_autoptr(TlaFolder) tla = tla_folder_new(paths, folder_read, root);
    choice.tla = tla;
    guint first = tasks->len;
    deal_configs(&choice);
    drop_non_tasks(&choice);
    take_tasks(choice.candidates, tasks);
    g_ptr_array_unref(choice.candidates);
    name_the_rest(&choice, tasks, first);
    yield_names(tasks, first);
    return true;
}

static Task *choose_config(char *root, const char *name, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list(root, false, error);
    if (!paths)
        return NULL;
    g_autoptr(TlaFolder) tla = tla_folder_new(paths, folder_read, root);
    g_autofree char *why = NULL;
    const char *spec = tla_folder_spec_of(tla, name, &why);
    if (!spec) {
        fault(error, FAULT_INPUT, "%s: %s", name, why ? why : "there is no .tla file beside it");
        return NULL;
    }
    Task *task = task_new(spec, folder_read, root);
    add_config(task, root, name);
    return task;
}

static void find_configs(Task *task, char *root, const char *name)
{
    g_autofree char *own = g_strconcat(task->name, ".cfg", NULL);
    if (files_get(task->bundle->files, own) ||
        json_get(json_get(task->bundle->spec, "refused"), own)) {
        task_add_config(task, own);
        return;
    }
    g_autoptr(GPtrArray) paths = folder_list(root, false, NULL);
    g_autoptr(TlaFolder) tla = paths ? tla_folder_new(paths, folder_read, root) : NULL;
    for (guint i = 0; tla && i < paths->len; i++) {
        g_autofree char *why = NULL;
        if (path_has_extension(paths->pdata[i], ".cfg") &&
            g_strcmp0(tla_folder_spec_of(tla, paths->pdata[i], &why), name) == 0)
            add_config(task, root, paths->pdata[i]);
    }
}

Task *choose_file(char *root, const char *name, GError **error)
{
    if (path_has_extension(name, ".cfg"))
        return choose_config(root, name, error);
    Task *task = task_new(name, folder_read, root);
    if (format_is(name, LANGUAGE_TLA))
        find_configs(task, root, name);
    return task;
}
