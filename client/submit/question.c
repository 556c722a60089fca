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

void question_place(cJSON *diagnostic, const Task *task)
{
    const char *file = json_text_or_empty(diagnostic, "file");
    bool is_file = files_get(task->bundle->files, file) != NULL;
    g_autofree char *shown =
        is_file ? g_strdup(file) : g_strconcat(task_entry(task), ": ", file, NULL);
    g_autofree char *path = folder_join(task->origin, shown);
    json_set_text(diagnostic, "file", path);
    json_each (note, json_get(diagnostic, "notes"))
        question_place(note, task);
}
