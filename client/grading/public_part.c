/* Keys and files are let through by name. Nothing is let through because it is not known to be
 * secret. */
#include "grading/public_part.h"

static const char *const FORMULA_KEYS[] = {"title", "predicates", NULL};
static const char *const OPEN_KEYS[] = {"title", "open", NULL};
static const char *const MODEL_KEYS[] = {"title", "model", NULL};
static const char *const TEST_KEYS[] = {"name", "note",    "expected", "prefix",  "loop",   "check",
                                        "ltl",  "formula", "fair",     "defines", "config", NULL};

static void copy_keys(cJSON *into, const cJSON *from, const char *const *keys)
{
    for (; *keys; keys++)
        if (json_get(from, *keys))
            json_set_copy(into, *keys, json_get(from, *keys));
}

/* A model of the teacher's holds the properties of all its tests, so it cannot be half shown. */
static bool must_hold_back(const Exercise *exercise)
{
    bool hides = false;
    json_each (test, json_get(exercise->task, "tests"))
        hides |= json_flag(test, "hidden");
    return hides && exercise->model && !json_flag(exercise->task, "show_model") &&
           files_get(exercise->given, exercise->model);
}

static void show_file(Files *files, const Exercise *exercise, const char *path)
{
    if (path && files_get(exercise->given, path))
        files_put(files, path, files_get(exercise->given, path));
}

static void show_model_files(Files *files, const Exercise *exercise, const cJSON *tests)
{
    files_each (file, exercise->given)
        if (json_first(tests) && !path_has_extension(file_path(file), ".cfg"))
            show_file(files, exercise, file_path(file));
    json_each (test, tests) {
        const char *config = json_text(test, "config");
        g_autofree char *path = config ? path_resolve(exercise->entry, config) : NULL;
        show_file(files, exercise, path);
    }
}

/* Two exercises can share a file, which then is as secret as either of them needs. */
static bool shows_a_secret(const Rubric *rubric, const Exercise *shown)
{
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *other = rubric->exercises->pdata[i];
        for (guint j = 0; j < other->answers->len; j++)
            if (files_get(shown->given, other->answers->pdata[j]))
                return true;
        if (must_hold_back(other))
            files_each (file, other->given)
                if (files_get(shown->given, file_path(file)))
                    return true;
    }
    return false;
}

static void show_exercise(Files *files, const Exercise *exercise, bool with_tests)
{
    bool open = json_flag(exercise->task, "open");
    g_autoptr(cJSON) task = cJSON_CreateObject();
    copy_keys(task, exercise->task, exercise->model ? MODEL_KEYS : open ? OPEN_KEYS : FORMULA_KEYS);
    cJSON *tests = json_set_array(task, "tests");
    json_each (test, json_get(exercise->task, "tests"))
        if (with_tests && !open && !json_flag(test, "hidden"))
            copy_keys(json_append_object(tests), test, TEST_KEYS);
    if (exercise->model) {
        cJSON *answers = json_set_array(task, "answer");
        for (guint i = 0; i < exercise->answers->len; i++)
            json_append_text(answers, exercise->answers->pdata[i]);
        show_model_files(files, exercise, tests);
    }
    g_autofree char *text = json_print(task);
    files_put_text(files, exercise->entry, text);
}

Files *public_part_of(const Rubric *rubric, cJSON *notes)
{
    Files *files = files_new();
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        bool held = exercise->model && shows_a_secret(rubric, exercise);
        show_exercise(files, exercise, !held);
        if (held) {
            g_autofree char *note = g_strdup_printf(
                "%s: none of its tests runs at hand-in, since they need a file of yours that also "
                "holds a reference answer, or serves hidden tests and lacks \"show_model\": true",
                exercise->name);
            json_append_text(notes, note);
        }
    }
    return files;
}
