#include "report/stage_times.h"

#include <math.h>

const char *const STAGE_TIME_KEYS[] = {"translate_ms", "generate_ms", "compile_ms",
                                       "verify_ms",    "replay_ms",   NULL};

static void *key_of(const cJSON *row, const char *column)
{
    return GSIZE_TO_POINTER(json_int(row, column, 0));
}

static void add_stage(cJSON *times, const cJSON *row)
{
    g_autofree char *key = g_strconcat(json_text(row, "stage"), "_ms", NULL);
    double sum = json_number(times, key, 0) + json_number(row, "wall_ms", 0);
    json_set_number(times, key, round(sum * 100) / 100);
}

/* Job -> its times. Tasks can share a job, whose stages are then listed for each of them. */
static GHashTable *times_by_job(const cJSON *rows)
{
    GHashTable *jobs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cJSON_Delete);
    g_autoptr(GHashTable) first_task = g_hash_table_new(NULL, NULL);
    json_each (row, rows) {
        void *job = key_of(row, "job");
        if (!json_text(row, "stage"))
            continue;
        if (!g_hash_table_contains(jobs, job)) {
            g_hash_table_insert(jobs, job, cJSON_CreateObject());
            g_hash_table_insert(first_task, job, key_of(row, "task_id"));
        }
        if (g_hash_table_lookup(first_task, job) == key_of(row, "task_id"))
            add_stage(g_hash_table_lookup(jobs, job), row);
    }
    return jobs;
}

bool stage_times_load(RunView *view, GError **error)
{
    g_autoptr(GHashTable) jobs = NULL;
    json_each (result, view->results) {
        if (!json_text(result, "test") || !run_view_may_have_remarks(view, result))
            continue;
        if (!jobs) {
            g_autoptr(cJSON) rows = run_view_stages(view, error);
            if (!rows)
                return false;
            jobs = times_by_job(rows);
        }
        const cJSON *times = g_hash_table_lookup(jobs, key_of(result, "job"));
        if (times)
            json_set_copy(result, "times", times);
    }
    return true;
}

double stage_times_total(const cJSON *result)
{
    double total = json_get(result, "times") ? 0 : NAN;
    json_each (time, json_get(result, "times"))
        total += time->valuedouble;
    return total;
}
