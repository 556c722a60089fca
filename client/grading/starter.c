#include "grading/starter.h"

#include "spind/grading.h"

#include <string.h>

/* A formula's file is the answer itself, so it has a place for the formula. */
static void add_task_file(Files *files, const Exercise *exercise)
{
    g_autoptr(cJSON) task = cJSON_Duplicate(exercise->task, true);
    if (!exercise->model && !exercise->manual) {
        if (!json_get(task, "predicates"))
            json_set_array(task, "predicates");
        json_set_text(task, "formula", "");
        json_set(task, "tests", cJSON_DetachItemFromObjectCaseSensitive(task, "tests"));
    }
    g_autofree char *text = cJSON_Print(task);
    g_autofree char *ended = g_strconcat(text, "\n", NULL);
    files_put_text(files, exercise->entry, ended);
}

Files *starter_files(const Rubric *public)
{
    Files *files = files_new();
    files_each (file, public->files)
        if (*file_path(file) != '.')
            files_put(files, file_path(file), file_content(file));
    for (guint i = 0; i < public->exercises->len; i++)
        add_task_file(files, public->exercises->pdata[i]);
    files_each (file, public->files)
        if (g_str_has_prefix(file_path(file), TEMPLATE_FOLDER))
            files_put(files, file_path(file) + strlen(TEMPLATE_FOLDER), file_content(file));
    return files;
}
