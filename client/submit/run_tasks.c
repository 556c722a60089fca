#include "submit/run_tasks.h"

#include "spind/fault.h"
#include "submit/collect.h"
#include "submit/left_out.h"

#include <string.h>

/* Only a worker knows a task's tests, but the pattern's literal start can rule the task out. */
static bool may_match(const char *glob, const char *task)
{
    g_autofree char *start = g_strconcat(task, "/", NULL);
    return !glob || strncmp(glob, start, MIN(strcspn(glob, "*?["), strlen(start))) == 0;
}

bool run_tasks_submit(Submission *submission, const GPtrArray *tasks, const GPtrArray *left_out,
                      const char *glob, GError **error)
{
    bool any = false;
    for (guint i = 0; i < tasks->len; i++) {
        const Task *task = tasks->pdata[i];
        if (may_match(glob, task->name)) {
            if (!any && left_out->len > 0)
                json_set(task->bundle->spec, "left_out", left_out_json(left_out));
            submission_add(submission, task->name, task->bundle->spec, task->bundle->files);
            any = true;
        }
    }
    return any || fault(error, FAULT_INPUT, "nothing to check: no TASK/TEST matches \"%s\"", glob);
}
