#include "checkers/grading/gathering.h"

#include "spind/course/answers.h"
#include "spind/course/names.h"
#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/grading.h"

#include <string.h>

static void list_paths(cJSON *layout, const char *key, Files *files, const char *but)
{
    cJSON *list = json_set_array(layout, key);
    files_each (file, files)
        if (g_strcmp0(file_path(file), but) != 0)
            json_append_text(list, file_path(file));
}

/* Otherwise every student would be marked on the teacher's own files. */
static bool check_answers(const Exercise *exercise, GError **error)
{
    for (guint i = 0; exercise->model && i < exercise->answers->len; i++)
        if (!files_get(exercise->all, exercise->answers->pdata[i]))
            return fault_in(error, FAULT_INPUT, exercise->entry,
                            "the reference answer %s is not in the rubric, or the model does not "
                            "use it",
                            (char *)exercise->answers->pdata[i]);
    return true;
}

static bool is_a_reference(const Rubric *rubric, GBytes *content)
{
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        files_each (file, exercise->all)
            if ((!files_get(exercise->given, file_path(file)) ||
                 strcmp(file_path(file), exercise->entry) == 0) &&
                !(files_get(exercise->helpers, file_path(file))) &&
                g_bytes_equal(file_content(file), content))
                return true;
    }
    return false;
}

/* A lone template of the answer's type takes the answer's name. */
static const char *template_name(const Exercise *exercise, const char *path)
{
    const char *answer = exercise->answers->len ? exercise->answers->pdata[0] : exercise->entry;
    const char *extension = strrchr(answer, '.');
    return exercise->templates->len == 1 && exercise->answers->len <= 1 && extension &&
                   path_has_extension(path, extension) && !files_get(exercise->helpers, path)
               ? answer
               : names_last_part(path);
}

static bool list_templates(const Rubric *rubric, const Exercise *exercise, cJSON *layout,
                           GError **error)
{
    cJSON *templates = json_set_object(layout, "templates");
    for (guint i = 0; i < exercise->templates->len; i++) {
        const char *path = exercise->templates->pdata[i];
        GBytes *content = files_get(rubric->files, path);
        if (!content || is_a_reference(rubric, content))
            return fault_in(error, FAULT_INPUT, exercise->entry, "template: %s %s", path,
                            content ? "is a reference answer" : "is not in the rubric");
        json_set_text(templates, template_name(exercise, path), path);
    }
    return true;
}

static char *digest_of_given(const Exercise *exercise)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    files_each (file, exercise->given)
        if (strcmp(file_path(file), exercise->entry) != 0)
            g_checksum_update(checksum, g_bytes_get_data(file_content(file), NULL),
                              g_bytes_get_size(file_content(file)) + 1);
    return g_strndup(g_checksum_get_string(checksum), 16);
}

static void describe_layout(const Exercise *exercise, cJSON *layout)
{
    json_set_text(layout, "entry", exercise->entry);
    json_set_text(layout, "task_file", exercise->task_file);
    json_set_text(layout, "model", exercise->model);
    cJSON *answers = json_set_array(layout, "answers");
    for (guint i = 0; i < exercise->answers->len; i++)
        json_append_text(answers, exercise->answers->pdata[i]);
    list_paths(layout, "all", exercise->all, NULL);
    list_paths(layout, "given", exercise->given, exercise->entry);
    g_autofree char *digest = digest_of_given(exercise);
    json_set_text(layout, "digest", digest);
    json_set_flag(layout, "own_properties",
                  exercise->model && format_is(exercise->model, LANGUAGE_TLA) &&
                      !files_get(exercise->given, exercise->model));
}

bool gathering_read_rubric(Job *job, Plan *plan, GError **error)
{
    g_autoptr(Rubric) rubric = rubric_new(job->files, json_get(job->spec, "exercises"), error);
    if (!rubric)
        return false;
    cJSON *layouts = json_set_array(plan->info, "layouts");
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        cJSON *layout = json_append_object(layouts);
        describe_layout(exercise, layout);
        if (!check_answers(exercise, error) || !list_templates(rubric, exercise, layout, error))
            return false;
    }
    return true;
}

static Files *files_below(Files *files, const char *folder)
{
    Files *below = files_new();
    files_each (file, files)
        if (g_str_has_prefix(file_path(file), folder))
            files_put(below, file_path(file) + strlen(folder), file_content(file));
    return below;
}

static void describe_task(const Bundle *bundle, GHashTable *origins, cJSON *answer)
{
    json_set_copy(answer, "spec", bundle->spec);
    cJSON *files = json_set_object(answer, "files");
    files_each (file, bundle->files) {
        const char *origin = g_hash_table_lookup(origins, file_content(file));
        cJSON_AddStringToObject(files, file_path(file), origin ? origin : KEEP_ENTRY);
    }
}

bool gathering_match(Job *job, Plan *plan, GError **error)
{
    g_autoptr(Files) teachers = files_below(job->files, "rubric/");
    g_autoptr(Rubric) rubric = rubric_new(teachers, json_get(job->spec, "exercises"), error);
    if (!rubric)
        return false;
    g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL);
    files_each (file, job->files)
        g_hash_table_insert(origins, file_content(file), (char *)file_path(file));

    g_autoptr(Files) students = files_below(job->files, "work/"), taken = files_new();
    g_autoptr(Work) work = work_of_files(students);
    g_autoptr(GPtrArray) answers = answers_find(rubric, work, "answer", taken);
    cJSON *list = json_set_array(plan->info, "answers");
    for (guint i = 0; i < answers->len; i++) {
        const Answer *answer = answers->pdata[i];
        cJSON *described = answer_describe(answer);
        cJSON_AddItemToArray(list, described);
        if (answer->bundle)
            describe_task(answer->bundle, origins, described);
    }
    g_autofree char *strays = answers_note_strays(answers, work, taken);
    json_set_text(plan->info, "strays", strays);
    return true;
}
