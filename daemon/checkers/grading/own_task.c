#include "checkers/grading/own_task.h"

#include "checkers/grading/reference.h"
#include "spind/fault.h"

#include <string.h>

#define MOST_FLAWS 50
#define LONE_TEST "tests[0]"

/* Refers to the values of `json`. Other keys mean nothing in a student's file. */
static cJSON *without_tests(const cJSON *json)
{
    cJSON *bare = cJSON_CreateObject();
    cJSON_AddItemReferenceToObject(bare, "predicates", json_get(json, "predicates"));
    cJSON_AddItemReferenceToObject(bare, "formula", json_get(json, "formula"));
    return bare;
}

static void note_flaw(OwnTask *own, const char *message, int index)
{
    g_autoptr(GString) line = g_string_new(message);
    g_autofree char *place = g_strdup_printf("tests[%d]", index);
    g_string_replace(line, LONE_TEST, place, 1);
    if (cJSON_GetArraySize(own->flaws) < MOST_FLAWS)
        json_append_text(own->flaws, line->str);
}

/* `frame` is a task with the student's predicates, and no tests. */
static void read_alone(OwnTask *own, const char *file, cJSON *frame, cJSON *test, int index)
{
    cJSON_AddItemReferenceToArray(json_set_array(frame, "tests"), test);
    g_autoptr(Plan) plan = plan_new();
    g_autoptr(GError) flaw = NULL;
    g_autoptr(TraceTask) task = reference_read_task(file, frame, plan, &flaw);
    if (!task) {
        note_flaw(own, flaw->message, index);
        return;
    }
    const Test *read = plan->tests->pdata[0];
    plan_add_test(own->plan, read->name, read->expected);
    g_ptr_array_add(own->task->lassos, g_ptr_array_steal_index(task->lassos, 0));
}

bool own_task_read(OwnTask *own, const char *file, const cJSON *json, GError **error)
{
    g_autoptr(GError) flaw = NULL;
    own->plan = plan_new();
    if ((own->task = reference_read_task(file, json, own->plan, &flaw)))
        return true;

    plan_free(own->plan);
    own->plan = plan_new();
    g_autoptr(cJSON) frame = without_tests(json);
    if (flaw->code == FAULT_LIMIT ||
        !(own->task = reference_read_task(file, frame, own->plan, NULL))) {
        g_propagate_error(error, g_steal_pointer(&flaw));
        return false;
    }
    own->flaws = cJSON_CreateArray();
    json_set_text(frame, "formula", "true");
    const cJSON *tests = json_get(json, "tests");
    int index = 0;
    json_each (test, cJSON_IsArray(tests) ? tests : NULL)
        if (cJSON_IsRaw(test))
            note_flaw(own, test->valuestring, index++);
        else
            read_alone(own, file, frame, test, index++);
    /* Such as a name that two tests share. */
    if (!json_first(own->flaws))
        json_append_text(own->flaws, flaw->message);
    return true;
}

void own_task_clear(OwnTask *own)
{
    g_clear_pointer(&own->task, trace_task_free);
    g_clear_pointer(&own->plan, plan_free);
    g_clear_pointer(&own->flaws, cJSON_Delete);
}
