#include "report/html/pages.h"

#include "report/html/page_data.h"
#include "spind/text.h"

static cJSON *new_page(const char *page, const cJSON *run)
{
    cJSON *data = cJSON_CreateObject();
    json_set_text(data, "page", page);
    return page_data_pick(data, run, WORDS("run", "state", "created_at"));
}

static cJSON *staff_page(RunView *view, cJSON *data, GError **error)
{
    cJSON *timeline = page_data_timeline(view, error);
    if (!timeline) {
        cJSON_Delete(data);
        return NULL;
    }
    json_set(data, "timeline", timeline);
    page_data_pick(data, view->summary, WORDS("user", "label", "finished_at", "pending"));
    page_data_pick(data, json_get(view->summary, "options"), WORDS("direct"));
    return data;
}

cJSON *pages_run(RunView *view, GError **error)
{
    cJSON *tasks = page_data_tasks(view, error);
    if (!tasks)
        return NULL;
    cJSON *data = new_page("run", view->summary);
    json_set(data, "tasks", tasks);
    if (run_view_left_out(view))
        json_set_copy(data, "left_out", run_view_left_out(view));
    return staff_page(view, data, error);
}

cJSON *pages_class(RunView *view, const cJSON *book, GError **error)
{
    cJSON *data = new_page("class", book);
    page_data_pick(data, book,
                   WORDS("course", "previous", "max", "exercises", "students", "changes",
                         "attention", "similar"));
    return staff_page(view, data, error);
}

cJSON *pages_feedback(const cJSON *book, const cJSON *student)
{
    cJSON *data = page_data_pick(new_page("feedback", book), book, WORDS("exercises"));
    cJSON_AddItemReferenceToObject(data, "student", (cJSON *)student);
    return data;
}
