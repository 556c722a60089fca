#include "spind/course/answers.h"

#include "spind/blob.h"
#include "spind/course/match.h"
#include "spind/course/own_json.h"
#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/grading.h"

#include <string.h>

#define DIGEST_LENGTH 16
/* For one answer, so that no student's files can get the class's request refused. */
#define MOST_MIB 5
#define MOST_PATH_BYTES 65536
#define MOST_STRAYS_NAMED 8

/* The names that are looked for, for each exercise: its task file, and for a model also the file
 * named after the exercise and then each of its answer files. */
enum { WANT_TASK_FILE, WANT_NAMESAKE, WANT_ANSWERS };

typedef struct {
    Work *work;
    Files *taken;
    Answer *answer;
    GChecksum *digest;
    gint64 bytes, path_bytes;

    /* A model's task is one tree. The teacher's files go where the student's model lies, so that
     * the student's own includes stay as they are. */
    char *prefix; /* of the teacher's files */
    cJSON *own;   /* the paths in the task of the student's files */
} Finder;

static void answer_free(void *data)
{
    Answer *answer = data;
    g_free(answer->detail);
    g_free(answer->file);
    g_free(answer->digest);
    g_ptr_array_unref(answer->paths);
    g_clear_pointer(&answer->bundle, bundle_free);
    g_free(answer->task_file);
    g_free(answer);
}

static GBytes *take(Finder *finder, const char *path, GError **error)
{
    g_autoptr(GBytes) content = work_read(finder->work, path, error);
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
    finder->answer->problem = problem;
    finder->answer->detail = g_strdup(detail);
}

static void set_unmatched(Finder *finder, const Match *match)
{
    set_problem(finder, match_problem(match), match->cause);
    for (guint i = 0; i < match->candidates->len; i++) {
        g_bytes_unref(take_for_answer(finder, match->candidates->pdata[i], NULL));
        g_ptr_array_add(finder->answer->paths, g_strdup(match->candidates->pdata[i]));
    }
}

static Bundle *begin_task(Finder *finder, const char *entry, const char *step)
{
    Bundle *bundle = finder->answer->bundle = g_new(Bundle, 1);
    *bundle = (Bundle){cJSON_CreateObject(), files_new()};
    json_set_text(bundle->spec, "entry", entry);
    json_set_text(bundle->spec, "grading", step);
    return bundle;
}

static void find_formula(Finder *finder, const Match *match, const char *step)
{
    const Exercise *exercise = finder->answer->exercise;
    if (match->status != MATCH_FOUND) {
        set_unmatched(finder, match);
        return;
    }
    finder->answer->file = g_strdup(match->path);
    g_ptr_array_add(finder->answer->paths, g_strdup(match->path));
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
    Bundle *bundle = begin_task(finder, exercise->entry, step);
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

/* Where the student has the file that the task knows as `path`, or NULL. */
static char *own_path(const Finder *finder, const char *path, const char *inner)
{
    const Answer *answer = finder->answer;
    guint index;
    if (g_ptr_array_find_with_equal_func(answer->exercise->answers, inner, g_str_equal, &index))
        return g_strdup(answer->paths->pdata[index]);
    g_autofree char *expected = folder_of(answer->exercise->answers->pdata[0]);
    if (!*expected)
        return g_strdup(path);
    return g_str_has_prefix(path, expected)
               ? path_resolve(answer->paths->pdata[0], path + strlen(expected))
               : NULL;
}

static GBytes *read_joined(void *root, const char *path, GError **error)
{
    Finder *finder = root;
    const Exercise *exercise = finder->answer->exercise;
    const char *inner = g_str_has_prefix(path, finder->prefix) ? path + strlen(finder->prefix) : "";
    if (files_get(exercise->given, inner))
        return rubric_read(exercise->given, inner, error);
    g_autofree char *own = own_path(finder, path, inner);
    GBytes *content = own ? take_for_answer(finder, own, error) : NULL;
    if (!content)
        return *error ? NULL : rubric_read(exercise->helpers, inner, error);
    json_append_text(finder->own, path);
    return content;
}

/* The model that the student's own task file names; NULL, perhaps with a *flaw, if none. */
static char *follow_task_file(Finder *finder, const char *extension, char **flaw)
{
    const char *file = finder->answer->task_file;
    g_autoptr(GBytes) content = file ? take(finder, file, NULL) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) task = content ? own_json_parse(content, file, true, &error) : NULL;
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

/* Fills the answer's paths, or sets a problem. */
static bool locate_model(Finder *finder, Match *const *matches)
{
    const Exercise *exercise = finder->answer->exercise;
    GPtrArray *paths = finder->answer->paths;
    bool whole = strcmp(exercise->answers->pdata[0], exercise->model) == 0;
    const char *extension = strrchr(exercise->model, '.');
    g_autofree char *flaw = NULL;
    char *named = whole && extension ? follow_task_file(finder, extension, &flaw) : NULL;
    if (named)
        g_ptr_array_add(paths, named);
    for (guint i = paths->len; i < exercise->answers->len; i++) {
        const Match *match = matches[WANT_ANSWERS + i];
        if (i == 0 && match->status == MATCH_MISSING &&
            matches[WANT_NAMESAKE]->status != MATCH_MISSING)
            match = matches[WANT_NAMESAKE];
        if (match->status == MATCH_FOUND) {
            g_ptr_array_add(paths, g_strdup(match->path));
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

static void join_file(Finder *finder, const char *name)
{
    g_autofree char *path = g_strconcat(finder->prefix, name, NULL);
    if (!files_get(finder->answer->bundle->files, path))
        bundle_add(finder->answer->bundle, path, read_joined, finder);
}

static void find_model(Finder *finder, Match *const *matches)
{
    Answer *answer = finder->answer;
    const Exercise *exercise = answer->exercise;
    if (!locate_model(finder, matches))
        return;
    answer->file = g_strdup(answer->paths->pdata[0]);
    g_autofree char *prefix = finder->prefix =
        folder_of(strchr(exercise->answers->pdata[0], '/') ? "" : answer->file);
    g_autofree char *entry = g_strconcat(prefix, exercise->task_file, NULL);
    Bundle *bundle = begin_task(finder, entry, "model");
    json_set_flag(bundle->spec, "graded", true);
    finder->own = json_set_array(bundle->spec, "own");
    join_file(finder, exercise->entry);
    files_each (file, exercise->given)
        join_file(finder, file_path(file));
    /* At hand-in, a teacher's model that is held back leads to none of them. */
    for (guint i = 0; i < exercise->answers->len; i++)
        join_file(finder, exercise->answers->pdata[i]);
}

/* A file that cannot be kept is still there for the teacher to read, so it is no problem. */
static void find_manual(Finder *finder, Match *const *matches)
{
    Answer *answer = finder->answer;
    guint count = answer->exercise->answers->len, missing = 0;
    for (guint i = 0; i < count; i++)
        missing += matches[i]->status == MATCH_MISSING;
    if (count && missing == count) {
        set_unmatched(finder, matches[0]);
        return;
    }
    Bundle *bundle = begin_task(finder, KEEP_ENTRY, "keep");
    files_put_text(bundle->files, KEEP_ENTRY, "");
    for (guint i = 0; i < count; i++)
        for (guint j = 0; j < matches[i]->candidates->len; j++) {
            const char *path = matches[i]->candidates->pdata[j];
            g_autoptr(GBytes) content = take_for_answer(finder, path, NULL);
            if (content)
                files_put(bundle->files, path, content);
            g_ptr_array_add(answer->paths, g_strdup(path));
        }
    answer->file = answer->paths->len ? g_strdup(answer->paths->pdata[0]) : NULL;
}

static guint wanted_count(const Exercise *exercise)
{
    return exercise->answers->len + (exercise->manual ? 0 : exercise->model ? WANT_ANSWERS : 1);
}

char **answers_wanted(const Rubric *rubric)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        if (!exercise->manual)
            g_strv_builder_add(names, exercise->task_file);
        if (exercise->model) {
            /* A TLA+ module must be in the file of its own name. */
            const char *first = exercise->answers->pdata[0];
            g_autofree char *namesake = g_strconcat(exercise->name, ".pml", NULL);
            bool whole = format_is(first, LANGUAGE_PROMELA) && strcmp(first, exercise->model) == 0;
            g_strv_builder_add(names, whole ? namesake : first);
        }
        for (guint j = 0; j < exercise->answers->len; j++)
            g_strv_builder_add(names, exercise->answers->pdata[j]);
    }
    return g_strv_builder_end(names);
}

GPtrArray *answers_find(const Rubric *rubric, Work *work, const char *step, Files *taken)
{
    g_auto(GStrv) names = answers_wanted(rubric);
    g_autoptr(GPtrArray) all = match_work(work, (const char *const *)names);
    Match *const *matches = (Match *const *)all->pdata;
    GPtrArray *answers = g_ptr_array_new_with_free_func(answer_free);
    for (guint i = 0; i < rubric->exercises->len; i++) {
        const Exercise *exercise = rubric->exercises->pdata[i];
        Answer *answer = g_new(Answer, 1);
        *answer = (Answer){exercise, .paths = g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(answers, answer);
        g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
        Finder finder = {.work = work, .taken = taken, .answer = answer, .digest = digest};
        answer->task_file = exercise->manual ? NULL : g_strdup(matches[WANT_TASK_FILE]->path);
        if (exercise->manual)
            find_manual(&finder, matches);
        else if (exercise->model)
            find_model(&finder, matches);
        else
            find_formula(&finder, matches[WANT_TASK_FILE], step);
        if (answer->paths->len)
            answer->digest = g_strndup(g_checksum_get_string(digest), DIGEST_LENGTH);
        matches += wanted_count(exercise);
    }
    return answers;
}

cJSON *answer_describe(const Answer *answer)
{
    const char *const FIELDS[][2] = {{"file", answer->file},
                                     {"digest", answer->digest},
                                     {"problem", answer->problem},
                                     {"detail", answer->detail}};
    cJSON *source = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++)
        if (FIELDS[i][1])
            json_set_text(source, FIELDS[i][0], FIELDS[i][1]);
    return source;
}

char *answers_note_strays(const GPtrArray *answers, const Work *work, Files *taken)
{
    bool missing = false;
    for (guint i = 0; i < answers->len; i++)
        missing |= g_strcmp0(((const Answer *)answers->pdata[i])->problem, "missing") == 0;
    const GPtrArray *paths = work_paths(work);
    g_autoptr(GString) line = g_string_new("files that match no exercise: ");
    guint strays = 0;
    for (guint i = 0; missing && i < paths->len; i++)
        if (!files_get(taken, paths->pdata[i]) && strays++ < MOST_STRAYS_NAMED)
            g_string_append_printf(line, "%s%s", strays > 1 ? ", " : "", (char *)paths->pdata[i]);
    if (strays > MOST_STRAYS_NAMED)
        g_string_append_printf(line, " and %u more", strays - MOST_STRAYS_NAMED);
    return strays ? g_strdup(line->str) : NULL;
}
