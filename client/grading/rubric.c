#include "grading/rubric.h"

#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/grading.h"
#include "spind/json_file.h"
#include "submit/collect.h"
#include "submit/folder.h"

#include <string.h>

static void exercise_free(void *data)
{
    Exercise *exercise = data;
    g_free(exercise->name);
    g_free(exercise->entry);
    cJSON_Delete(exercise->task);
    g_free(exercise->model);
    g_ptr_array_unref(exercise->answers);
    g_clear_pointer(&exercise->given, g_tree_unref);
    g_free(exercise);
}

GBytes *rubric_read(void *files, const char *path, G_GNUC_UNUSED GError **error)
{
    GBytes *content = files_get(files, path);
    return content ? g_bytes_ref(content) : NULL;
}

static bool add_answer(Exercise *exercise, const cJSON *name, GError **error)
{
    char *path = cJSON_IsString(name) ? path_resolve(exercise->entry, name->valuestring) : NULL;
    if (path)
        g_ptr_array_add(exercise->answers, path);
    return path ||
           fault(error, FAULT_INPUT, "%s: answer: must name a file of the rubric, or list several",
                 exercise->entry);
}

/* A teacher's TLA+ module extends the student's. */
static void add_imported_modules(Exercise *exercise, Files *files)
{
    GBytes *content = files_get(files, exercise->model);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (content && path_has_extension(exercise->model, ".tla"))
        format_of(exercise->model)->scan(exercise->model, content, names);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = path_resolve(exercise->model, names->pdata[i]);
        if (path && path_has_extension(path, ".tla") && files_get(files, path))
            g_ptr_array_add(exercise->answers, g_steal_pointer(&path));
    }
}

static bool find_answers(Exercise *exercise, Files *files, GError **error)
{
    const cJSON *named = json_get(exercise->task, "answer");
    if (named && !cJSON_IsArray(named))
        return add_answer(exercise, named, error);
    json_each (name, named)
        if (!add_answer(exercise, name, error))
            return false;
    if (!exercise->answers->len)
        add_imported_modules(exercise, files);
    if (!exercise->answers->len)
        g_ptr_array_add(exercise->answers, g_strdup(exercise->model));
    return true;
}

/* What only the reference answer needs is left out with it. */
static Files *files_without_answers(const Exercise *exercise, Files *all)
{
    g_autoptr(Files) rest = files_new();
    files_each (file, all)
        if (!g_ptr_array_find_with_equal_func(exercise->answers, file_path(file), g_str_equal,
                                              NULL))
            files_put(rest, file_path(file), file_content(file));
    g_autoptr(Bundle) bundle = bundle_gather(exercise->entry, rubric_read, rest);
    return g_tree_ref(bundle->files);
}

static bool add_exercise(Rubric *rubric, const Task *source, GError **error)
{
    const char *entry = json_text(source->bundle->spec, "entry");
    Files *files = source->bundle->files;
    Exercise *exercise = g_new(Exercise, 1);
    *exercise = (Exercise){g_strdup(source->name), g_strdup(entry),
                           .answers = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(rubric->exercises, exercise);
    if (path_has_extension(entry, ".json")) {
        exercise->task = json_file_parse(files_get(files, entry), entry, error);
        if (!exercise->task)
            return false;
        const char *model = json_text(exercise->task, "model");
        if (model && !(exercise->model = path_resolve(entry, model)))
            return fault(error, FAULT_INPUT, "%s: model: \"%s\" leaves the rubric", entry, model);
    } else {
        exercise->model = g_strdup(entry);
    }
    if (exercise->model && !find_answers(exercise, files, error))
        return false;
    exercise->given = files_without_answers(exercise, files);
    return true;
}

Rubric *rubric_of_files(Files *files, GError **error)
{
    g_autoptr(Rubric) rubric = g_new(Rubric, 1);
    *rubric = (Rubric){g_tree_ref(files), g_ptr_array_new_with_free_func(exercise_free)};
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    files_each (file, files)
        if (!strchr(file_path(file), '/'))
            g_ptr_array_add(paths, (char *)file_path(file));
    g_ptr_array_sort(paths, folder_compare_names);
    g_autoptr(GPtrArray) tasks = task_list_new();
    collect_from_listing(paths, rubric_read, files, tasks);

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tasks->len; i++) {
        const Task *task = tasks->pdata[i];
        if (!g_hash_table_add(names, task->name))
            fault(error, FAULT_INPUT, "two exercises are called \"%s\"", task->name);
        else if (add_exercise(rubric, task, error))
            continue;
        g_prefix_error(error, "the rubric is refused: ");
        return NULL;
    }
    return g_steal_pointer(&rubric);
}

Rubric *rubric_open(const char *path, GError **error)
{
    g_autoptr(GPtrArray) tasks = collect_tasks((const char *[]){path, NULL}, false, error);
    if (!tasks ||
        (!tasks->len && !fault(error, FAULT_INPUT, "%s: the rubric has no task file", path)))
        return NULL;
    g_autoptr(Files) files = files_new();
    for (guint i = 0; i < tasks->len; i++) {
        const Bundle *bundle = ((const Task *)tasks->pdata[i])->bundle;
        const cJSON *refusal = json_first(json_get(bundle->spec, "refused"));
        if (refusal) {
            json_to_fault(refusal, error);
            g_prefix_error(error, "the rubric is refused: %s: ", refusal->string);
            return NULL;
        }
        files_each (file, bundle->files)
            files_put(files, file_path(file), file_content(file));
    }
    return rubric_of_files(files, error);
}

void rubric_free(Rubric *rubric)
{
    g_ptr_array_unref(rubric->exercises);
    g_tree_unref(rubric->files);
    g_free(rubric);
}

void rubric_set_task(Exercise *exercise, cJSON *task)
{
    if (!exercise->task) {
        g_free(exercise->entry);
        exercise->entry = g_strconcat(exercise->name, ".json", NULL);
    }
    cJSON_Delete(exercise->task);
    exercise->task = task;
    g_autofree char *text = json_print(task);
    files_put_text(exercise->given, exercise->entry, text);
}

static void submit_step(Submission *submission, const char *name, const char *entry,
                        const char *step, Files *files)
{
    g_autoptr(cJSON) spec = cJSON_CreateObject();
    json_set_text(spec, "entry", entry);
    json_set_text(spec, "grading", step);
    submission_add(submission, name, spec, files);
}

void rubric_submit_exercise(Submission *submission, const Exercise *exercise, const char *step)
{
    g_autoptr(Files) files = files_new();
    files_put(files, exercise->entry, files_get(exercise->given, exercise->entry));
    submit_step(submission, exercise->name, exercise->entry, step, files);
}

void rubric_submit_files(Submission *submission, const char *name, Files *files)
{
    g_autoptr(Files) all = files_new();
    files_each (file, files)
        files_put(all, file_path(file), file_content(file));
    files_put_text(all, KEEP_ENTRY, "");
    submit_step(submission, name, KEEP_ENTRY, "keep", all);
}
