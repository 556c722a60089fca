#include "submit/question.h"

#include "submit/folder.h"

Message *question_lint(const Task *task, const cJSON *options)
{
    Message *request = message_new("lint");
    json_set_copy(request->head, "spec", task->bundle->spec);
    json_set_copy(request->head, "options", options);
    json_set(request->head, "files", message_add_files(request, task->bundle->files));
    return request;
}

/* An editor opens the file from where the task was collected. */
static void add_folder(cJSON *diagnostic, const Task *task)
{
    const char *file = json_text_or_empty(diagnostic, "file");
    bool is_file = files_get(task->bundle->files, file) != NULL;
    g_autofree char *shown =
        is_file ? g_strdup(file) : g_strconcat(task_entry(task), ": ", file, NULL);
    g_autofree char *path = folder_join(task->origin, shown);
    json_set_text(diagnostic, "file", path);
    json_each (note, json_get(diagnostic, "notes"))
        add_folder(note, task);
}

void question_add_diagnostics(const cJSON *reply, const Task *task, GHashTable *seen, cJSON *into)
{
    g_autoptr(cJSON) found = cJSON_CreateArray();
    json_each (diagnostic, json_get(reply, "diagnostics"))
        cJSON_AddItemToArray(found, cJSON_Duplicate(diagnostic, true));
    if (json_get(reply, "error")) {
        cJSON *failure = json_append_object(found);
        json_set_text(failure, "severity", "error");
        json_set_copy(failure, "message", json_get(json_get(reply, "error"), "detail"));
        json_set_text(failure, "file", task_entry(task));
    }
    json_each (diagnostic, found) {
        add_folder(diagnostic, task);
        if (g_hash_table_add(seen, json_print(diagnostic)))
            cJSON_AddItemToArray(into, cJSON_Duplicate(diagnostic, true));
    }
}
