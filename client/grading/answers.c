#include "grading/answers.h"

#include "class/match.h"
#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/json_file.h"

#include <string.h>

#define DIGEST_LENGTH 16
/* For one answer, so that no student's files can get the class's request refused. */
#define MOST_MIB 5
#define MOST_PATH_BYTES 65536

/* The names that are looked for, for each exercise: its task file, and for a model also the file
 * named after the exercise and then each of its answer files. */
enum { WANT_TASK_FILE, WANT_NAMESAKE, WANT_ANSWERS };

typedef struct {
    Work *work;
    Files *taken;
    Answer *answer;
    GChecksum *digest;
    gint64 bytes, path_bytes;
    const Match *formula; /* the file of a formula, which matching has read already */

    /* A model's task is one tree. The teacher's files go where the student's model lies, so that
     * the student's own includes stay as they are. */
    GPtrArray *paths; /* where the student has each answer file */
    char *prefix;     /* of the teacher's files */
} Finder;

static void answer_free(void *data)
{
    Answer *answer = data;
    cJSON_Delete(answer->source);
    g_clear_pointer(&answer->bundle, bundle_free);
    g_free(answer->task_file);
    g_free(answer);
}

static GBytes *take(Finder *finder, const char *path, GError **error)
{
    g_autoptr(GBytes) content = finder->formula && finder->formula->content
                                    ? g_bytes_ref(finder->formula->content)
                                    : work_read(finder->work, path, error);
    g_autofree char *key = g_utf8_make_valid(path, -1);
    if (!content)
        return NULL;
    finder->bytes += g_bytes_get_size(content);
    finder->path_bytes += strlen(path);
    if (finder->bytes > MOST_MIB * MIB || finder->path_bytes > MOST_PATH_BYTES) {
        fault(error, FAULT_LIMIT, "an answer may have at most %d MiB, and %d bytes of file names",
              MOST_MIB, MOST_PATH_BYTES);
        return NULL;
    }
    files_put(finder->taken, key, content);
    return g_steal_pointer(&content);
}

static GBytes *take_for_answer(void *root, const char *path, GError **error)
{
    Finder *finder = root;
    GBytes *content = take(finder, path, error);
    if (content)
        g_checksum_update(finder->digest, g_bytes_get_data(content, NULL),
                          g_bytes_get_size(content));
    return content;
}

static void set_problem(Finder *finder, const char *problem, const char *detail)
{
    json_set_text(finder->answer->source, "problem", problem);
    json_set_text(finder->answer->source, "detail", detail);
}

static void set_unmatched(Finder *finder, const Match *match)
{
    set_problem(finder, match_problem(match), match->cause);
    for (guint i = 0; i < match->candidates->len; i++)
        g_bytes_unref(take_for_answer(finder, match->candidates->pdata[i], NULL));
}

static void find_formula(Finder *finder, const Match *match, const char *step)
{
    const Exercise *exercise = finder->answer->exercise;
    if (match->status != MATCH_FOUND) {
        set_unmatched(finder, match);
        return;
    }
    finder->formula = match;
    json_set_text(finder->answer->source, "file", match->path);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = take_for_answer(finder, match->path, &error);
    if (!content) {
        g_autofree char *detail =
            g_strdup_printf("%s: %s", match->path, error ? error->message : "it has vanished");
        set_problem(finder, g_error_matches(error, FAULT, FAULT_INPUT) ? "invalid" : "undecided",
                    detail);
        return;
    }
    /* Nothing here tells whose answer it is, so equal answers are one job. */
    g_autofree char *reference = g_strconcat("rubric/", exercise->entry, NULL);
    Bundle *bundle = finder->answer->bundle = g_new(Bundle, 1);
    *bundle = (Bundle){cJSON_CreateObject(), files_new()};
    json_set_text(bundle->spec, "entry", exercise->entry);
    json_set_text(bundle->spec, "grading", step);
    json_set_text(bundle->spec, "rubric", reference);
    files_put(bundle->files, exercise->entry, content);
    files_put(bundle->files, reference, files_get(exercise->given, exercise->entry));
}

/* With its slash, or empty. */
static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return g_strndup(path, slash ? slash + 1 - path : 0);
}

static GBytes *read_joined(void *root, const char *path, GError **error)
{
    Finder *finder = root;
    const Exercise *exercise = finder->answer->exercise;
    const char *inner = g_str_has_prefix(path, finder->prefix) ? path + strlen(finder->prefix) : "";
    guint index;
    if (g_ptr_array_find_with_equal_func(exercise->answers, inner, g_str_equal, &index))
        return take_for_answer(finder, finder->paths->pdata[index], error);
    if (files_get(exercise->given, inner))
        return rubric_read(exercise->given, inner, error);
    g_autofree char *expected = folder_of(exercise->answers->pdata[0]);
    if (!*expected)
        return take_for_answer(finder, path, error);
    g_autofree char *own = g_str_has_prefix(path, expected)
                               ? path_resolve(finder->paths->pdata[0], path + strlen(expected))
                               : NULL;
    return own ? take_for_answer(finder, own, error) : NULL;
}

/* The model that the student's own task file names; NULL, perhaps with a *flaw, if none. */
static char *follow_task_file(Finder *finder, const char *extension, char **flaw)
{
    const char *file = finder->answer->task_file;
    g_autoptr(GBytes) content = file ? take(finder, file, NULL) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) task = content ? json_file_parse(content, file, &error) : NULL;
    const char *name = json_text(task, "model");
    g_autofree char *path = name ? path_resolve(file, name) : NULL;
    g_autoptr(GBytes) model =
        path && path_has_extension(path, extension) ? work_read(finder->work, path, &error) : NULL;
    if (model || g_error_matches(error, FAULT, FAULT_LIMIT))
        return g_steal_pointer(&path);
    if (content)
        *flaw = !task ? g_strdup(error->message)
                      : g_strdup_printf("%s: model: names no %s file in the student's folder", file,
                                        extension);
    return NULL;
}

/* Fills finder->paths, or sets a problem. */
static bool locate_model(Finder *finder, Match *const *matches)
{
    const Exercise *exercise = finder->answer->exercise;
    bool whole = strcmp(exercise->answers->pdata[0], exercise->model) == 0;
    const char *extension = strrchr(exercise->model, '.');
    g_autofree char *flaw = NULL;
    char *named = whole && extension ? follow_task_file(finder, extension, &flaw) : NULL;
    if (named)
        g_ptr_array_add(finder->paths, named);
    for (guint i = finder->paths->len; i < exercise->answers->len; i++) {
        const Match *match = matches[WANT_ANSWERS + i];
        if (i == 0 && match->status == MATCH_MISSING &&
            matches[WANT_NAMESAKE]->status != MATCH_MISSING)
            match = matches[WANT_NAMESAKE];
        if (match->status == MATCH_FOUND) {
            g_ptr_array_add(finder->paths, g_strdup(match->path));
            continue;
        }
        if (match->status == MATCH_MISSING && flaw)
            set_problem(finder, "invalid", flaw);
        else
            set_unmatched(finder, match);
        return false;
    }
    return true;
}

static void find_model(Finder *finder, Match *const *matches)
{
    Answer *answer = finder->answer;
    const Exercise *exercise = answer->exercise;
    g_autoptr(GPtrArray) paths = finder->paths = g_ptr_array_new_with_free_func(g_free);
    if (!locate_model(finder, matches))
        return;
    g_autofree char *prefix = finder->prefix =
        folder_of(strchr(exercise->answers->pdata[0], '/') ? "" : paths->pdata[0]);
    g_autofree char *entry = g_strconcat(prefix, exercise->entry, NULL);
    answer->bundle = bundle_gather(entry, read_joined, finder);
    json_set_flag(answer->bundle->spec, "graded", true);
    /* A teacher's model that is held back leads to none of the student's files. */
    if (!json_first(json_get(exercise->task, "tests")))
        for (guint i = 0; i < paths->len; i++)
            bundle_free(bundle_gather(paths->pdata[i], take_for_answer, finder));
    json_set_text(answer->source, "file", paths->pdata[0]);
    if (path_has_extension(exercise->model, ".tla") &&
        g_ptr_array_find_with_equal_func(exercise->answers, exercise->model, g_str_equal, NULL))
        json_append_text(json_set_array(answer->source, "notes"),
                         "the student's own module defines the properties that are checked");
}

static char **wanted_names(const Rubric *rubric)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        g_strv_builder_add(names, exercise->entry);
        if (!exercise->model)
            continue;
        /* A TLA+ module must be in the file of its own name. */
        const char *first = exercise->answers->pdata[0];
        g_autofree char *namesake = g_strconcat(exercise->name, ".pml", NULL);
        bool whole = format_is(first, LANGUAGE_PROMELA) && strcmp(first, exercise->model) == 0;
        g_strv_builder_add(names, whole ? namesake : first);
        for (guint j = 0; j < exercise->answers->len; j++)
            g_strv_builder_add(names, exercise->answers->pdata[j]);
    }
    return g_strv_builder_end(names);
}

GPtrArray *answers_find(const Rubric *rubric, Work *work, const char *step, Files *taken)
{
    g_auto(GStrv) names = wanted_names(rubric);
    g_autoptr(GPtrArray) all = match_work(work, (const char *const *)names);
    Match *const *matches = (Match *const *)all->pdata;
    GPtrArray *answers = g_ptr_array_new_with_free_func(answer_free);
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        Answer *answer = g_new(Answer, 1);
        *answer = (Answer){exercise, cJSON_CreateObject(),
                           .task_file = g_strdup(matches[WANT_TASK_FILE]->path)};
        g_ptr_array_add(answers, answer);
        g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
        Finder finder = {.work = work, .taken = taken, .answer = answer, .digest = digest};
        if (exercise->model)
            find_model(&finder, matches);
        else
            find_formula(&finder, matches[WANT_TASK_FILE], step);
        if (json_text(answer->source, "file")) {
            g_autofree char *text = g_strndup(g_checksum_get_string(digest), DIGEST_LENGTH);
            json_set_text(answer->source, "digest", text);
        }
        matches += exercise->model ? WANT_ANSWERS + exercise->answers->len : 1;
    }
    return answers;
}
