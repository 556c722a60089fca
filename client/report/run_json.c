#include "report/run_json.h"

#include "spind/text.h"

static void copy_keys(cJSON *into, const cJSON *from, const char *const *keys, bool only_present)
{
    for (; *keys; keys++) {
        const cJSON *value = json_get(from, *keys);
        if (!only_present || (value && !cJSON_IsNull(value)))
            json_set_copy(into, *keys, value);
    }
}

cJSON *run_json_result(const RunView *view, const cJSON *result, bool detailed)
{
    const cJSON *info = json_get(run_view_task_of(view, result), "info");
    cJSON *json = cJSON_CreateObject();
    copy_keys(json, result, WORDS("task", "test", "status", "expected", "actual", "kind", "detail"),
              false);
    copy_keys(json, info, WORDS("reading", "direct"), true);
    copy_keys(json, json_get(result, "evidence"),
              WORDS("reading", "notes", "diagnostics", "file", "line", "column", "states", "depth",
                    "search"),
              true);
    copy_keys(json, result, WORDS("times"), true);
    if (detailed) {
        copy_keys(json, info, WORDS("title", "formula"), true);
        copy_keys(json, result, WORDS("note", "evidence"), true);
    }
    return json;
}

cJSON *run_json(const RunView *view, bool detailed)
{
    cJSON *json = cJSON_CreateObject();
    copy_keys(
        json, view->summary,
        WORDS("run", "state", "counts", "user", "label", "options", "created_at", "finished_at"),
        false);
    if (run_view_left_out(view))
        json_set_copy(json, "left_out", run_view_left_out(view));
    cJSON *results = json_set_array(json, "results");
    json_each (result, view->results)
        cJSON_AddItemToArray(results, run_json_result(view, result, detailed));
    return json;
}
