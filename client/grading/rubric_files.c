#include "grading/rubric_files.h"

#include "spind/fault.h"
#include "spind/formats.h"
#include "spind/grading.h"
#include "spind/json_file.h"
#include "spind/text.h"
#include "submit/collect.h"
#include "submit/folder.h"

/* Adds the files that the task names for grading alone. They are no exercises, so they go into
 * `extras` too. */
static void gather_extras(Task *task, char *root, GHashTable *extras)
{
    const char *entry = task_entry(task);
    GBytes *content =
        format_is(entry, LANGUAGE_JSON) ? files_get(task->bundle->files, entry) : NULL;
    g_autoptr(cJSON) json = content ? json_file_parse(content, entry, NULL) : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    rubric_scan_extras(json, names);
    for (guint i = 0; i < names->len; i++) {
        char *path = path_resolve(entry, names->pdata[i]);
        if (!path)
            continue;
        bundle_add(task->bundle, path, folder_read, root);
        g_hash_table_add(extras, path);
    }
}

static Rubric *rubric_of_tasks(const GPtrArray *tasks, GError **error)
{
    g_autofree char *root = folder_open(((const Task *)tasks->pdata[0])->origin, NULL);
    g_autoptr(GHashTable) extras = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; root && i < tasks->len; i++)
        gather_extras(tasks->pdata[i], root, extras);

    g_autoptr(Files) files = files_new();
    g_autoptr(cJSON) names = cJSON_CreateArray();
    for (guint i = 0; i < tasks->len; i++) {
        const Task *task = tasks->pdata[i];
        const cJSON *refusal = json_first(json_get(task->bundle->spec, "refused"));
        if (refusal) {
            json_to_fault(refusal, error);
            g_prefix_error(error, "%s: ", refusal->string);
            return NULL;
        }
        files_each (file, task->bundle->files)
            files_put(files, file_path(file), file_content(file));
        g_autofree char *name = path_without_extension(task_entry(task));
        if (!g_hash_table_contains(extras, task_entry(task)))
            json_append_text(names, name);
    }
    return rubric_new(files, names, error);
}

Rubric *rubric_open(const char *path, GError **error)
{
    g_autoptr(GPtrArray) tasks = collect_tasks(WORDS(path), false, error);
    if (!tasks ||
        (!tasks->len && !fault(error, FAULT_INPUT, "%s: the rubric has no task file", path)))
        return NULL;
    Rubric *rubric = rubric_of_tasks(tasks, error);
    g_prefix_error(error, "the rubric is refused: ");
    return rubric;
}

Message *assignment_request(const char *type, const char *name)
{
    Message *request = message_new(type);
    json_set_text(request->head, "name", name);
    return request;
}

static Rubric *fetch(Client *client, const char *type, const char *assignment, GError **error)
{
    g_autoptr(Message) request = assignment_request(type, assignment);
    g_autoptr(Message) reply = client_call(client, request, error);
    g_autoptr(Files) files =
        reply ? message_files(reply, json_get(reply->head, "files"), error) : NULL;
    return files ? rubric_new(files, json_get(reply->head, "exercises"), error) : NULL;
}

Rubric *rubric_fetch_public(Client *client, const char *assignment, GError **error)
{
    return fetch(client, "assignment", assignment, error);
}

Rubric *rubric_fetch_whole(Client *client, const char *assignment, GError **error)
{
    return fetch(client, "rubric", assignment, error);
}

static void submit_holder(Submission *submission, const char *name, cJSON *spec, Files *files)
{
    g_autoptr(Files) all = files_new();
    files_each (file, files)
        files_put(all, file_path(file), file_content(file));
    files_put_text(all, KEEP_ENTRY, "");
    json_set_text(spec, "entry", KEEP_ENTRY);
    submission_add(submission, name, spec, all);
}

void rubric_submit(Submission *submission, const Rubric *rubric)
{
    g_autoptr(cJSON) spec = cJSON_CreateObject();
    json_set_text(spec, "grading", "read");
    json_set(spec, "exercises", rubric_names(rubric));
    submit_holder(submission, RUBRIC_TASK, spec, rubric->files);
}

void rubric_submit_files(Submission *submission, const char *name, Files *files)
{
    g_autoptr(cJSON) spec = cJSON_CreateObject();
    json_set_text(spec, "grading", "keep");
    submit_holder(submission, name, spec, files);
}
