#include "grading/starter.h"

#include "spind/grading.h"

#include <string.h>

/* Students edit it, so a trace stands on one line and no tab follows a key. */
static char *print_task(cJSON *task)
{
    json_each (test, json_get(task, "tests"))
        json_each (part, test)
            for (cJSON *state = json_first(part), *next; cJSON_IsObject(state); state = next) {
                g_autofree char *line = json_print(state);
                next = state->next;
                if (cJSON_IsArray(part))
                    cJSON_ReplaceItemViaPointer(part, state, cJSON_CreateRaw(line));
            }
    g_autofree char *printed = cJSON_Print(task);
    GString *text = g_string_new(printed);
    g_string_replace(text, ":\t", ": ", 0);
    g_string_replace(text, "\t", "  ", 0);
    return g_string_free(g_string_append_c(text, '\n'), false);
}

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
    g_autofree char *text = print_task(task);
    files_put_text(files, exercise->entry, text);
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
