#include "grading/handin_files.h"

#include "spind/blob.h"
#include "spind/course/names.h"
#include "spind/grading.h"

#include <string.h>

#define FULL                                                                                       \
    "a hand-in may have at most " G_STRINGIFY(HANDIN_MOST_FILES) " files and " G_STRINGIFY(        \
        HANDIN_MOST_MIB) " MiB"

typedef struct {
    HandinFiles *handin;
    Files *earlier;
    Files *earlier_answers; /* the earlier files that have a part in an answer */
    gint64 bytes;
} Merge;

static void put(Merge *merge, const char *path, GBytes *content)
{
    GBytes *old = files_get(merge->handin->files, path);
    merge->bytes += g_bytes_get_size(content) - (old ? g_bytes_get_size(old) : 0);
    files_put(merge->handin->files, path, content);
}

static void leave_out(Merge *merge, const char *path, const char *why)
{
    cJSON *entry = json_append_object(merge->handin->left_out);
    json_set_text(entry, "file", path);
    json_set_text(entry, "detail", why);
}

static void put_if_room(Merge *merge, const char *path, GBytes *content, bool fresh)
{
    Files *files = merge->handin->files;
    GBytes *old = files_get(files, path);
    gint64 growth = g_bytes_get_size(content) - (old ? g_bytes_get_size(old) : 0);
    /* One place is the entry's. */
    if (merge->bytes + growth > HANDIN_MOST_MIB * MIB ||
        (!old && g_tree_nnodes(files) + 1 >= HANDIN_MOST_FILES)) {
        leave_out(merge, path, FULL);
        return;
    }
    put(merge, path, content);
    if (fresh)
        files_put(merge->handin->fresh, path, content);
}

static bool is_answered(const Answer *answer, Files *taken)
{
    bool readable = answer->paths->len > 0;
    for (guint i = 0; i < answer->paths->len; i++)
        readable &= files_get(taken, answer->paths->pdata[i]) != NULL;
    return readable && g_strcmp0(answer->problem, "missing") != 0;
}

static void drop_replaced_answers(Merge *merge, const Rubric *rubric, const GPtrArray *answers)
{
    g_autoptr(Work) work = work_of_files(merge->earlier);
    g_autoptr(GPtrArray) earlier = answers_find(rubric, work, "public", merge->earlier_answers);
    for (guint i = 0; i < answers->len; i++) {
        const Answer *old = earlier->pdata[i], *new = answers->pdata[i];
        bool answered = is_answered(new, merge->handin->fresh);
        for (guint j = 0; answered && j < old->paths->len; j++)
            g_tree_remove(merge->earlier, old->paths->pdata[j]);
        if (new->task_file && old->task_file)
            g_tree_remove(merge->earlier, old->task_file);
        if (!answered && new->problem && strcmp(new->problem, "missing") != 0)
            json_set(merge->handin->problems, new->exercise->name, answer_describe(new));
    }
}

/* A corrected `defs.h` that is handed in alone stands for the earlier `src/defs.h`. */
static const char *place_of(const Merge *merge, const char *path)
{
    const char *twin = NULL;
    files_each (file, merge->earlier) {
        if (strcmp(file_path(file), path) == 0)
            return path;
        if (strchr(path, '/') || strcmp(names_last_part(file_path(file)), path) != 0 ||
            files_get(merge->handin->fresh, file_path(file)))
            continue;
        if (twin)
            return path;
        twin = file_path(file);
    }
    return twin ? twin : path;
}

static void add_other_files(Merge *merge, Work *work)
{
    const GPtrArray *paths = work_paths(work);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (files_get(merge->handin->fresh, path))
            continue;
        if (g_tree_nnodes(merge->handin->files) > HANDIN_MOST_FILES - 2 &&
            !files_get(merge->earlier, path)) {
            leave_out(merge, path, FULL);
            continue;
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) content = work_read(work, path, &error);
        const char *place = place_of(merge, path);
        if (content && path_is_plain(place))
            put_if_room(merge, place, content, true);
        else
            leave_out(merge, path, error ? error->message : "it cannot be read");
    }
    if (work_trouble(work))
        leave_out(merge, "a part", work_trouble(work)->message);
}

HandinFiles handin_files_merge(const Rubric *rubric, Work *work, Files *earlier)
{
    HandinFiles handin = {files_new(), files_new(), cJSON_CreateArray(), cJSON_CreateObject()};
    g_autoptr(Files) earlier_answers = files_new();
    Merge merge = {&handin, earlier, earlier_answers, 0};
    g_tree_remove(earlier, KEEP_ENTRY);
    g_autoptr(GPtrArray) answers = answers_find(rubric, work, "public", handin.fresh);
    drop_replaced_answers(&merge, rubric, answers);

    /* The answers come first. If they alone are too much, the daemon refuses the hand-in. */
    files_each (file, earlier)
        if (files_get(earlier_answers, file_path(file)))
            put(&merge, file_path(file), file_content(file));
    files_each (file, handin.fresh)
        put(&merge, file_path(file), file_content(file));
    add_other_files(&merge, work);
    files_each (file, earlier)
        if (!files_get(handin.files, file_path(file)))
            put_if_room(&merge, file_path(file), file_content(file), false);
    return handin;
}

void handin_files_clear(HandinFiles *handin)
{
    g_clear_pointer(&handin->files, g_tree_unref);
    g_clear_pointer(&handin->fresh, g_tree_unref);
    g_clear_pointer(&handin->left_out, cJSON_Delete);
    g_clear_pointer(&handin->problems, cJSON_Delete);
}
