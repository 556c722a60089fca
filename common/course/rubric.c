#include "spind/course/rubric.h"

#include "spind/course/tla_roles.h"
#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/json_file.h"
#include "spind/text.h"

#include <string.h>

static void exercise_free(void *data)
{
    Exercise *exercise = data;
    g_free(exercise->name);
    g_free(exercise->entry);
    g_free(exercise->task_file);
    cJSON_Delete(exercise->task);
    g_free(exercise->model);
    g_ptr_array_unref(exercise->answers);
    g_ptr_array_unref(exercise->templates);
    g_clear_pointer(&exercise->all, g_tree_unref);
    g_clear_pointer(&exercise->given, g_tree_unref);
    g_tree_unref(exercise->helpers);
    g_free(exercise);
}

GBytes *rubric_read(void *files, const char *path, G_GNUC_UNUSED GError **error)
{
    GBytes *content = files_get(files, path);
    return content ? g_bytes_ref(content) : NULL;
}

void rubric_scan_extras(const cJSON *task, GPtrArray *names)
{
    for (const char *const *key = WORDS("template", "broken"); *key; key++) {
        if (json_text(task, *key))
            g_ptr_array_add(names, g_strdup(json_text(task, *key)));
        json_each (name, json_get(task, *key))
            if (cJSON_IsString(name))
                g_ptr_array_add(names, g_strdup(name->valuestring));
    }
}

/* The key holds one name, or a list. */
static bool read_paths(const Exercise *exercise, const char *key, GPtrArray *paths, GError **error)
{
    const cJSON *value = json_get(exercise->task, key);
    bool several = cJSON_IsArray(value);
    for (const cJSON *name = several ? json_first(value) : value; name;
         name = several ? name->next : NULL) {
        char *path = cJSON_IsString(name) ? path_resolve(exercise->entry, name->valuestring) : NULL;
        if (!path)
            return fault(error, FAULT_INPUT, "%s: %s: must name a file, or list several",
                         exercise->entry, key);
        g_ptr_array_add(paths, path);
    }
    return true;
}

static bool find_answers(Exercise *exercise, GError **error)
{
    if (!exercise->answers->len && format_is(exercise->model, LANGUAGE_TLA) &&
        !tla_roles_find_answers(exercise->all, exercise->model, exercise->answers, error)) {
        g_prefix_error(error, "%s: ", exercise->entry);
        return false;
    }
    if (!exercise->answers->len)
        g_ptr_array_add(exercise->answers, g_strdup(exercise->model));
    return true;
}

static void divide_files(Exercise *exercise)
{
    g_autoptr(Files) rest = files_new();
    files_each (file, exercise->all)
        if (!g_ptr_array_find_with_equal_func(exercise->answers, file_path(file), g_str_equal,
                                              NULL))
            files_put(rest, file_path(file), file_content(file));
    g_autoptr(Bundle) bundle = bundle_gather(exercise->entry, rubric_read, rest);
    exercise->given = g_tree_ref(bundle->files);
    if (!exercise->model || !format_is(exercise->model, LANGUAGE_TLA))
        return;

    /* What is checked is never the student's to say, even if only their module leads to it. */
    g_autofree char *stem = path_without_extension(exercise->model);
    g_autofree char *config = g_strconcat(stem, ".cfg", NULL);
    if (files_get(rest, config))
        files_put(exercise->given, config, files_get(rest, config));
    /* Only a teacher who names the answer has said that the other modules are no part of it. */
    files_each (file, rest)
        if (json_get(exercise->task, "answer") && format_is(file_path(file), LANGUAGE_TLA))
            files_put(exercise->helpers, file_path(file), file_content(file));
}

static bool read_task(Exercise *exercise, Files *files, GError **error)
{
    const char *entry = exercise->entry;
    if (!(exercise->task = json_file_parse(files_get(files, entry), entry, error)))
        return false;
    exercise->manual = json_flag(exercise->task, "manual");
    const char *model = exercise->manual ? NULL : json_text(exercise->task, "model");
    if (model && !(exercise->model = path_resolve(entry, model)))
        return fault(error, FAULT_INPUT, "%s: model: \"%s\" leaves the rubric", entry, model);
    return ((!model && !exercise->manual) ||
            read_paths(exercise, "answer", exercise->answers, error)) &&
           read_paths(exercise, "template", exercise->templates, error);
}

static bool add_exercise(Rubric *rubric, const char *name, const char *entry, GError **error)
{
    if (!entry)
        return fault(error, FAULT_INPUT, "the exercise \"%s\" has no file", name);
    bool bare = !format_is(entry, LANGUAGE_JSON);
    g_autoptr(Bundle) bundle = bundle_gather(entry, rubric_read, rubric->files);
    Exercise *exercise = g_new(Exercise, 1);
    *exercise = (Exercise){
        .name = g_strdup(name),
        .entry = g_strdup(entry),
        .task_file = bare ? g_strconcat(name, ".json", NULL) : g_strdup(entry),
        .model = bare ? g_strdup(entry) : NULL,
        .answers = g_ptr_array_new_with_free_func(g_free),
        .templates = g_ptr_array_new_with_free_func(g_free),
        .all = g_tree_ref(bundle->files),
        .helpers = files_new(),
    };
    g_ptr_array_add(rubric->exercises, exercise);
    if ((!bare && !read_task(exercise, rubric->files, error)) ||
        (exercise->model && !find_answers(exercise, error)))
        return false;
    divide_files(exercise);
    /* The teacher's broken models are a part of the reference, and nobody is given them. */
    g_autoptr(GPtrArray) broken = g_ptr_array_new_with_free_func(g_free);
    if (!read_paths(exercise, "broken", broken, error))
        return false;
    for (guint i = 0; i < broken->len; i++)
        bundle_add(bundle, broken->pdata[i], rubric_read, rubric->files);
    return true;
}

/* From a name to the task file of that name or, without one, the model. */
static GHashTable *index_entries(Files *files)
{
    GHashTable *entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    files_each (file, files) {
        const char *path = file_path(file);
        g_autofree char *name = path_without_extension(path);
        if (format_is(path, LANGUAGE_JSON) ||
            (format_of(path) && !g_hash_table_contains(entries, name)))
            g_hash_table_insert(entries, g_steal_pointer(&name), (char *)path);
    }
    return entries;
}

Rubric *rubric_new(Files *files, const cJSON *names, GError **error)
{
    g_autoptr(Rubric) rubric = g_new(Rubric, 1);
    *rubric = (Rubric){g_tree_ref(files), g_ptr_array_new_with_free_func(exercise_free)};
    g_autoptr(GHashTable) entries = index_entries(files);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (item, names) {
        char *name = cJSON_IsString(item) ? item->valuestring : "";
        if (g_hash_table_add(seen, name)
                ? !add_exercise(rubric, name, g_hash_table_lookup(entries, name), error)
                : !fault(error, FAULT_INPUT, "two exercises are called \"%s\"", name))
            return NULL;
    }
    return g_steal_pointer(&rubric);
}

cJSON *rubric_names(const Rubric *rubric)
{
    cJSON *names = cJSON_CreateArray();
    for (guint i = 0; i < rubric->exercises->len; i++)
        json_append_text(names, ((const Exercise *)rubric->exercises->pdata[i])->name);
    return names;
}

void rubric_free(Rubric *rubric)
{
    g_ptr_array_unref(rubric->exercises);
    g_tree_unref(rubric->files);
    g_free(rubric);
}
