#include "report/html/pages.h"

#include "report/html/document.h"
#include "report/html/page_data.h"

struct Feedback {
    const cJSON *book;
    RunView *view;       /* our own, cut down to the model tests that did not pass */
    cJSON *tasks;        /* those, as page data */
    GHashTable *by_name; /* the elements of `tasks` */
};

static cJSON *new_page(const char *page, const cJSON *run)
{
    cJSON *data = cJSON_CreateObject();
    json_set_text(data, "page", page);
    return page_data_pick(data, run, PAGE_KEYS("run", "state", "created_at"));
}

static GString *staff_page(RunView *view, cJSON *data, GError **error)
{
    cJSON *timeline = page_data_timeline(view, error);
    if (!timeline)
        return NULL;
    json_set(data, "timeline", timeline);
    page_data_pick(data, view->summary, PAGE_KEYS("user", "label", "finished_at", "pending"));
    page_data_pick(data, json_get(view->summary, "options"), PAGE_KEYS("direct"));
    return document_html(data);
}

GString *pages_run(RunView *view, GError **error)
{
    cJSON *tasks = page_data_tasks(view, error);
    if (!tasks)
        return NULL;
    g_autoptr(cJSON) data = new_page("run", view->summary);
    json_set(data, "tasks", tasks);
    return staff_page(view, data, error);
}

GString *pages_class(RunView *view, const cJSON *book, GError **error)
{
    g_autoptr(Feedback) feedback = feedback_open(view, book, error);
    if (!feedback)
        return NULL;
    g_autoptr(cJSON) data = new_page("class", book);
    cJSON_AddItemReferenceToObject(data, "tasks", feedback->tasks);
    page_data_pick(
        data, book,
        PAGE_KEYS("course", "previous", "max", "notes", "exercises", "students", "changes"));
    return staff_page(view, data, error);
}

static char *task_name_of(const cJSON *student, const cJSON *mark)
{
    return g_strjoin("/", json_text(student, "student"), json_text(mark, "task"), NULL);
}

static GHashTable *failed_model_tests(const cJSON *book)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_each (student, json_get(book, "students"))
        json_each (mark, json_get(student, "exercises"))
            json_each (test, json_get(mark, "tests"))
                if (!json_is(test, "status", "PASS")) {
                    g_autofree char *task = task_name_of(student, mark);
                    g_hash_table_add(names, g_strjoin("/", task, json_text(test, "test"), NULL));
                }
    return names;
}

static bool load_counterexamples(RunView *view, const cJSON *book, GError **error)
{
    g_autoptr(GHashTable) wanted = failed_model_tests(book);
    if (g_hash_table_size(wanted) == 0)
        return true;
    if (!run_view_load(view, error))
        return false;
    for (cJSON *result = json_first(view->results), *next; result; result = next) {
        next = result->next;
        g_autofree char *name = run_view_name_of(result);
        if (!g_hash_table_contains(wanted, name))
            cJSON_Delete(cJSON_DetachItemViaPointer(view->results, result));
    }
    return run_view_load_evidence(view, NULL, error);
}

Feedback *feedback_open(RunView *view, const cJSON *book, GError **error)
{
    g_autoptr(Feedback) feedback = g_new(Feedback, 1);
    *feedback = (Feedback){
        .book = book,
        .view = run_view_open(view->client, json_get(view->summary, "run"), error),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
    };
    if (!feedback->view || !load_counterexamples(feedback->view, book, error))
        return NULL;
    feedback->tasks = page_data_tasks(feedback->view, error);
    json_each (task, feedback->tasks)
        g_hash_table_insert(feedback->by_name, (char *)json_text(task, "name"), task);
    return feedback->tasks ? g_steal_pointer(&feedback) : NULL;
}

void feedback_free(Feedback *feedback)
{
    g_hash_table_unref(feedback->by_name);
    cJSON_Delete(feedback->tasks);
    g_clear_pointer(&feedback->view, run_view_free);
    g_free(feedback);
}

GString *feedback_page(const Feedback *feedback, const cJSON *student)
{
    g_autoptr(cJSON) data = new_page("feedback", feedback->book);
    cJSON *exercises = json_set_array(data, "exercises");
    json_each (exercise, json_get(feedback->book, "exercises"))
        page_data_pick(json_append_object(exercises), exercise, PAGE_KEYS("task", "title"));
    cJSON *own = page_data_pick(
        json_set_object(data, "student"), student,
        PAGE_KEYS("student", "name", "score", "max", "late", "handin", "notes", "exercises"));
    cJSON *tasks = json_set_array(data, "tasks");
    json_each (mark, json_get(own, "exercises")) {
        g_autofree char *name = task_name_of(student, mark);
        cJSON *task = g_hash_table_lookup(feedback->by_name, name);
        if (task)
            cJSON_AddItemReferenceToArray(tasks, task);
    }
    return document_html(data);
}
