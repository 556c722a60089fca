#include "report/html/page_data.h"

#include "spind/text.h"

#include <math.h>

cJSON *page_data_pick(cJSON *into, const cJSON *from, const char *const *keys)
{
    for (; *keys; keys++) {
        cJSON *value = json_get(from, *keys);
        if (value && !cJSON_IsNull(value))
            cJSON_AddItemReferenceToObject(into, *keys, value);
    }
    return into;
}

/* The names of the task's files, and the text of those that its counterexamples pass through. */
static bool add_sources(RunView *view, const cJSON *task, cJSON *entry, GError **error)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    json_each (result, json_get(entry, "results"))
        json_each (step,
                   json_get(json_get(json_get(result, "evidence"), "counterexample"), "steps"))
            g_hash_table_add(named, (char *)json_text_or_empty(step, "file"));
    cJSON *names = json_set_array(entry, "files");
    /* A task of traces is one file. */
    if (json_get(entry, "formula")) {
        json_append_text(names, json_text(json_get(task, "spec"), "entry"));
        return true;
    }
    g_autoptr(Files) files = run_view_files(view, task, error);
    if (!files)
        return false;
    cJSON *sources = json_set_object(entry, "sources");
    files_each (file, files) {
        json_append_text(names, file_path(file));
        size_t size;
        const char *data = g_bytes_get_data(file_content(file), &size);
        if (size && g_hash_table_contains(named, file_path(file))) {
            g_autofree char *text = g_utf8_make_valid(data, size);
            json_set_text(sources, file_path(file), text);
        }
    }
    return true;
}

cJSON *page_data_tasks(RunView *view, GError **error)
{
    g_autoptr(cJSON) tasks = cJSON_CreateArray();
    for (const cJSON *result = json_first(view->results); result;) {
        const cJSON *task = run_view_task_of(view, result);
        cJSON *entry = page_data_pick(json_append_object(tasks), task, WORDS("name"));
        page_data_pick(entry, json_get(task, "info"), WORDS("title", "formula", "reading"));
        cJSON *results = json_set_array(entry, "results");
        for (; result && run_view_task_of(view, result) == task; result = result->next)
            page_data_pick(json_append_object(results), result,
                           WORDS("test", "status", "expected", "actual", "kind", "detail", "note",
                                 "evidence"));
        if (!add_sources(view, task, entry, error))
            return NULL;
    }
    return g_steal_pointer(&tasks);
}

/* In milliseconds. More digits would only make the page larger. */
static cJSON *new_time(double milliseconds)
{
    return cJSON_CreateNumber(round(milliseconds * 100) / 100);
}

static void add_stage(cJSON *stages, const cJSON *row, double origin)
{
    cJSON *stage = json_append_object(stages);
    json_set_text(stage, "stage", json_text(row, "stage"));
    json_set_text(stage, "worker", json_text_or_empty(row, "worker"));
    json_set(stage, "start", new_time(json_number(row, "started_ms", 0) - origin));
    json_set(stage, "wall", new_time(json_number(row, "wall_ms", 0)));
    json_set(stage, "cpu", new_time(json_number(row, "cpu_ms", 0)));
}

static bool ran_now(const cJSON *row)
{
    return json_text(row, "stage") && !json_flag(row, "cached");
}

cJSON *page_data_timeline(RunView *view, GError **error)
{
    g_autoptr(cJSON) rows = run_view_stages(view, error);
    if (!rows)
        return NULL;
    double origin = INFINITY, cached_cpu = 0;
    json_each (row, rows)
        if (ran_now(row))
            origin = MIN(origin, json_number(row, "started_ms", 0));

    cJSON *timeline = cJSON_CreateObject();
    cJSON *stages = json_set_array(timeline, "stages");
    /* Tasks can share a job, whose stages are then listed for each of them. */
    g_autoptr(GHashTable) first_task = g_hash_table_new(NULL, NULL);
    int cached_jobs = 0;
    json_each (row, rows) {
        void *job = GSIZE_TO_POINTER(json_int(row, "job", 0));
        void *task = GSIZE_TO_POINTER(json_int(row, "task_id", 0));
        if (!g_hash_table_contains(first_task, job)) {
            g_hash_table_insert(first_task, job, task);
            cached_jobs += json_flag(row, "cached");
        }
        if (g_hash_table_lookup(first_task, job) != task)
            continue;
        if (ran_now(row))
            add_stage(stages, row, origin);
        else
            cached_cpu += json_number(row, "cpu_ms", 0);
    }
    json_set_number(timeline, "cached_jobs", cached_jobs);
    json_set(timeline, "cached_cpu", new_time(cached_cpu));
    return timeline;
}
