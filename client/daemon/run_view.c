#include "daemon/run_view.h"

#include "spind/fault.h"

#include <string.h>

#define EVIDENCE_BATCH 500

cJSON *run_view_parse_name(const char *argument, GError **error)
{
    guint64 number;
    if (strcmp(argument, "last") == 0)
        return cJSON_CreateString(argument);
    if (g_ascii_string_to_unsigned(argument, 10, 0, G_MAXINT64, &number, NULL))
        return cJSON_CreateNumber(number);
    fault(error, FAULT_INPUT, "\"%s\" is not a run: give its number, or \"last\"", argument);
    return NULL;
}

Message *run_view_named_request(const char *type, const char *argument, GError **error)
{
    cJSON *run = run_view_parse_name(argument, error);
    Message *request = run ? message_new(type) : NULL;
    if (request)
        json_set(request->head, "run", run);
    return request;
}

Message *run_view_request(const RunView *view, const char *type)
{
    Message *request = message_new(type);
    json_set_number(request->head, "run", view->id);
    return request;
}

static bool fetch_summary(RunView *view, const Message *request, GError **error)
{
    g_autoptr(Message) reply = client_call(view->client, request, error);
    if (!reply)
        return false;
    cJSON_Delete(view->summary);
    view->summary = cJSON_DetachItemFromObjectCaseSensitive(reply->head, "summary");
    cJSON_Delete(view->searches);
    view->searches = cJSON_DetachItemFromObjectCaseSensitive(reply->head, "searches");
    view->id = json_int(view->summary, "run", 0);
    return true;
}

RunView *run_view_open(Client *client, const cJSON *name, GError **error)
{
    g_autoptr(RunView) view = g_new(RunView, 1);
    *view = (RunView){client, .tasks = cJSON_CreateArray(), .results = cJSON_CreateArray(),
                      .tasks_by_id = g_hash_table_new(NULL, NULL)};
    g_autoptr(Message) request = message_new("wait");
    json_set_copy(request->head, "run", name);
    return fetch_summary(view, request, error) ? g_steal_pointer(&view) : NULL;
}

void run_view_free(RunView *view)
{
    cJSON_Delete(view->summary);
    cJSON_Delete(view->searches);
    cJSON_Delete(view->tasks);
    cJSON_Delete(view->results);
    g_hash_table_unref(view->tasks_by_id);
    g_free(view);
}

bool run_view_has_ended(const RunView *view)
{
    return json_text(view->summary, "finished_at") != NULL;
}

bool run_view_await(RunView *view, int milliseconds, GError **error)
{
    g_autoptr(Message) request = run_view_request(view, "wait");
    json_set_number(request->head, "ms", milliseconds);
    return fetch_summary(view, request, error);
}

/* Appends one page, and returns its last row; NULL for an empty page or an error. */
static cJSON *fetch_page(RunView *view, const Message *request, cJSON *rows, GError **error)
{
    g_autoptr(Message) reply = client_call(view->client, request, error);
    cJSON *page = reply ? json_get(reply->head, "rows") : NULL;
    if (!json_first(page))
        return NULL;
    json_move_items(page, rows);
    return rows->child->prev;
}

static bool fetch_all(RunView *view, const char *type, cJSON *rows, GError **error)
{
    static const char *const POSITION[] = {"id", "task_id", "slot"};
    GError *failure = NULL;
    g_autoptr(Message) request = run_view_request(view, type);
    for (const cJSON *last; (last = fetch_page(view, request, rows, &failure));) {
        cJSON *after = json_set_object(request->head, "after");
        for (size_t i = 0; i < G_N_ELEMENTS(POSITION); i++)
            json_set_copy(after, POSITION[i], json_get(last, POSITION[i]));
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static void *key_of(const cJSON *row, const char *column)
{
    return GSIZE_TO_POINTER(json_int(row, column, 0));
}

const cJSON *run_view_task_of(const RunView *view, const cJSON *result)
{
    return g_hash_table_lookup(view->tasks_by_id, key_of(result, "task_id"));
}

const cJSON *run_view_left_out(const RunView *view)
{
    return json_get(json_get(json_first(view->tasks), "spec"), "left_out");
}

static void name_results(RunView *view)
{
    json_each (task, view->tasks)
        g_hash_table_insert(view->tasks_by_id, key_of(task, "id"), task);
    json_each (result, view->results)
        json_set_copy(result, "task", json_get(run_view_task_of(view, result), "name"));
}

bool run_view_load(RunView *view, GError **error)
{
    /* In this order, every result finds its task opened even while the run goes on. */
    if (!fetch_all(view, "show", view->results, error) ||
        !fetch_all(view, "tasks", view->tasks, error))
        return false;
    name_results(view);
    return true;
}

bool run_view_load_one(RunView *view, const char *name, GError **error)
{
    g_autoptr(Message) request = run_view_request(view, "show");
    json_set_text(request->head, "name", name);
    const cJSON *result = fetch_page(view, request, view->results, error);
    if (!result)
        return !*error &&
               fault(error, FAULT_INPUT,
                     "run %" G_GINT64_FORMAT " has no result \"%s\"%s; name it TASK/TEST", view->id,
                     name, run_view_has_ended(view) ? "" : " yet");
    json_set_text(request->head, "type", "tasks");
    json_set_copy(request->head, "task_id", json_get(result, "task_id"));
    fetch_page(view, request, view->tasks, error);
    name_results(view);
    return !*error;
}

bool run_view_may_have_remarks(const RunView *view, const cJSON *result)
{
    return !json_get(json_get(run_view_task_of(view, result), "info"), "formula");
}

/* One job's evidence is an array with an item for each test that the job decided. */
static bool hand_out_evidence(GBytes *blob, const GPtrArray *results, GError **error)
{
    g_autoptr(GBytes) text = blob_unpack(blob, error);
    if (!text)
        return false;
    g_autoptr(cJSON) all = cJSON_Parse(g_bytes_get_data(text, NULL));
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    json_each (item, all)
        g_ptr_array_add(items, item);
    for (guint i = 0; i < results->len; i++) {
        guint index = json_int(results->pdata[i], "evidence_index", 0);
        if (index >= items->len || !cJSON_IsObject(items->pdata[index]))
            continue;
        cJSON *item = items->pdata[index];
        /* An item gets its key when the first result takes it. Equal tasks share a job. */
        json_set(results->pdata[i], "evidence",
                 item->string ? cJSON_Duplicate(item, true)
                              : cJSON_DetachItemViaPointer(all, item));
    }
    return true;
}

/* Fetches for some groups from *next on, each being the results of one job. */
static bool fetch_evidence(RunView *view, const GPtrArray *groups, guint *next, GError **error)
{
    g_autoptr(Message) request = run_view_request(view, "evidence");
    cJSON *places = json_set_array(request->head, "results");
    for (guint i = *next; i < MIN(groups->len, *next + EVIDENCE_BATCH); i++) {
        const cJSON *result = ((GPtrArray *)groups->pdata[i])->pdata[0];
        cJSON *place = json_append_object(places);
        json_set_copy(place, "task_id", json_get(result, "task_id"));
        json_set_copy(place, "slot", json_get(result, "slot"));
    }
    g_autoptr(Message) reply = client_call(view->client, request, error);
    if (!reply)
        return false;
    json_each (index, json_get(reply->head, "evidence")) {
        GBytes *blob = message_blob(reply, index);
        if (blob && !hand_out_evidence(blob, groups->pdata[*next], error))
            return false;
        ++*next;
    }
    return true;
}

bool run_view_load_evidence(RunView *view, ResultFilter *wanted, GError **error)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_job = g_hash_table_new(NULL, NULL);
    json_each (result, view->results) {
        if (!key_of(result, "job") || (wanted && !wanted(view, result)))
            continue;
        GPtrArray *group = g_hash_table_lookup(by_job, key_of(result, "job"));
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_job, key_of(result, "job"), group);
        }
        g_ptr_array_add(group, result);
    }
    for (guint next = 0; next < groups->len;)
        if (!fetch_evidence(view, groups, &next, error))
            return false;
    return true;
}

cJSON *run_view_stages(RunView *view, GError **error)
{
    g_autoptr(cJSON) stages = cJSON_CreateArray();
    return fetch_all(view, "stages", stages, error) ? g_steal_pointer(&stages) : NULL;
}

Files *run_view_files(RunView *view, const cJSON *task, GError **error)
{
    g_autoptr(Message) request = run_view_request(view, "files");
    json_set_copy(request->head, "task_id", json_get(task, "id"));
    g_autoptr(Message) reply = client_call(view->client, request, error);
    return reply ? message_files(reply, json_get(reply->head, "files"), error) : NULL;
}

char *run_view_name_of(const cJSON *result)
{
    return g_strjoin("/", json_text(result, "task"), json_text(result, "test"), NULL);
}
