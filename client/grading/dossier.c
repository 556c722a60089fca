#include "grading/dossier.h"

#include "gradebook/gradebook.h"
#include "report/run_json.h"
#include "spind/fault.h"

static bool keep_only(cJSON *list, const char *task)
{
    for (cJSON *item = json_first(list), *next; item; item = next) {
        next = item->next;
        if (!json_is(item, "task", task))
            cJSON_Delete(cJSON_DetachItemViaPointer(list, item));
    }
    return json_first(list);
}

static bool add_files(RunView *view, cJSON *mark, GError **error)
{
    g_autoptr(cJSON) task = cJSON_CreateObject();
    json_set_copy(task, "id", json_get(mark, "task_id"));
    g_autoptr(Files) files = run_view_files(view, task, error);
    if (!files)
        return false;
    cJSON *texts = json_set_object(mark, "files");
    cJSON *others = json_set_array(mark, "not_text");
    files_each (file, files) {
        size_t size;
        const char *data = g_bytes_get_data(file_content(file), &size);
        json_set_text(texts, file_path(file), data);
        if (!g_utf8_validate_len(data, size, NULL))
            json_append_text(others, file_path(file));
    }
    return true;
}

static bool add_result(const RunView *run, const char *student, const cJSON *mark, cJSON *test,
                       GError **error)
{
    g_autofree char *name =
        g_strjoin("/", student, json_text(mark, "task"), json_text(test, "test"), NULL);
    g_autoptr(RunView) view = run_view_open(run->client, json_get(run->summary, "run"), error);
    if (!view || !run_view_load_one(view, name, error) ||
        !run_view_load_evidence(view, NULL, error))
        return false;
    json_set(test, "result", run_json_result(view, json_first(view->results), true));
    return true;
}

static bool add_evidence(RunView *view, const cJSON *student, GError **error)
{
    json_each (mark, json_get(student, "exercises")) {
        if (json_get(mark, "task_id") && !add_files(view, mark, error))
            return false;
        json_each (test, json_get(mark, "tests"))
            if (json_text(test, "status") &&
                !add_result(view, json_text(student, "student"), mark, test, error))
                return false;
    }
    return true;
}

cJSON *dossier_load(RunView *view, const char *student, const char *task, GError **error)
{
    g_autoptr(cJSON) book = gradebook_load(view, student, BOOK_PLAIN, error);
    if (!book)
        return NULL;
    const cJSON *record = json_first(json_get(book, "students"));
    if (task) {
        keep_only(json_get(book, "changes"), task);
        keep_only(json_get(record, "exercises"), task);
        if (!keep_only(json_get(book, "exercises"), task)) {
            fault(error, FAULT_INPUT, "the run has no exercise \"%s\"", task);
            return NULL;
        }
    }
    return add_evidence(view, record, error) ? g_steal_pointer(&book) : NULL;
}
