/* The workbench's calls, each on the files that it brings. */
#include "api/handlers.h"
#include "api/routes.h"
#include "simulate/simulation.h"
#include "spind/formats.h"
#include "spind/text.h"
#include "submit/folder.h"
#include "submit/left_out.h"
#include "submit/question.h"
#include "submit/run_tasks.h"

static void keep_focus(GPtrArray *tasks, GPtrArray *left_out, const char *focus)
{
    for (guint i = tasks->len; i-- > 0;) {
        const Task *task = tasks->pdata[i];
        if (!files_get(task->bundle->files, focus) && !g_str_equal(task_entry(task), focus))
            g_ptr_array_remove_index(tasks, i);
    }
    for (guint i = left_out->len; i-- > 0;)
        if (tasks->len > 0 || !g_str_equal(((LeftOut *)left_out->pdata[i])->file, focus))
            g_ptr_array_remove_index(left_out, i);
}

/* Those of "paths" or, with "focus", those that need that file. */
static GPtrArray *tasks_of(const Call *call, GPtrArray *left_out, GError **error)
{
    const char *focus = json_text(call->args, "focus");
    g_auto(GStrv) paths = call_check_path(focus, error) ? call_paths(call, error) : NULL;
    GPtrArray *tasks =
        paths ? collect_run((const char *const *)paths, true, left_out, error) : NULL;
    if (!tasks || !focus)
        return tasks;
    keep_focus(tasks, left_out, focus);
    if (tasks->len > 0 || !format_of(focus))
        return tasks;
    /* A folder's run would leave it out, but it was asked for by name. */
    g_ptr_array_unref(tasks);
    g_ptr_array_set_size(left_out, 0);
    return collect_run(WORDS(focus), false, left_out, error);
}

static bool refuse_empty(const GPtrArray *left_out, GError **error)
{
    const LeftOut *first = left_out->len ? left_out->pdata[0] : NULL;
    g_autofree char *known = format_extensions();
    return first ? fault(error, FAULT_INPUT, "nothing to check: %s: %s", first->file, first->reason)
                 : fault(error, FAULT_INPUT,
                         "nothing to check: there is no task file (%s) for this", known);
}

bool make_run(Call *call, GError **error)
{
    if (!g_tree_nnodes(call->files))
        return fault(error, FAULT_INPUT,
                     "nothing to check: give \"files\", such as " FILES_EXAMPLE);
    g_autoptr(Submission) submission = submission_new("submit");
    g_autoptr(GPtrArray) left_out = left_out_list_new();
    g_autoptr(GPtrArray) tasks = tasks_of(call, left_out, error);
    return tasks && (tasks->len > 0 || refuse_empty(left_out, error)) &&
           call_write_settings(call, submission_head(submission), error) &&
           run_tasks_submit(submission, tasks, left_out, json_text(call->args, "test"), error) &&
           call_reply(call, call_submit(call, submission, error));
}

static cJSON *options_of(const Call *call, GError **error)
{
    g_autoptr(cJSON) head = cJSON_CreateObject();
    return call_write_settings(call, head, error)
               ? cJSON_DetachItemFromObjectCaseSensitive(head, "options")
               : NULL;
}

bool lint_files(Call *call, GError **error)
{
    g_autoptr(GPtrArray) left_out = left_out_list_new();
    g_autoptr(cJSON) options = options_of(call, error), reply = cJSON_CreateObject();
    if (!options)
        return false;
    json_set_flag(options, "direct", true);
    g_autoptr(GPtrArray) tasks = tasks_of(call, left_out, error);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    cJSON *diagnostics = json_set_array(reply, "diagnostics");
    json_set_number(reply, "tasks", tasks ? tasks->len : 0);
    for (guint i = 0; tasks && i < tasks->len; i++) {
        Message *question = question_lint(tasks->pdata[i], options);
        json_set_copy(question->head, "shown", json_get(call->args, "shown"));
        g_autoptr(cJSON) answer = client_ask(call->client, question, error);
        if (!answer)
            return false;
        question_add_diagnostics(answer, tasks->pdata[i], seen, diagnostics);
        json_each (field, answer)
            if (!json_get(reply, field->string))
                json_set_copy(reply, field->string, field);
    }
    return tasks && call_reply(call, g_steal_pointer(&reply));
}

bool simulate_model(Call *call, GError **error)
{
    const cJSON *args = call->args;
    const char *entry = json_text_or_empty(args, "entry");
    g_autofree char *root = call_check_path(entry, error) ? folder_open(".", error) : NULL;
    g_autoptr(Bundle) bundle = root ? bundle_gather(entry, folder_read, root) : NULL;
    if (!bundle)
        return false;
    g_auto(Simulation) simulation = {call->client, cJSON_Duplicate(bundle->spec, true),
                                     options_of(call, error), g_tree_ref(bundle->files),
                                     .seed = json_int(args, "seed", 1)};
    return simulation.options &&
           simulation_go(&simulation, json_text(args, "route"), json_int(args, "at", -1),
                         json_int(args, "steps", 0), error) &&
           call_reply(call, g_steal_pointer(&simulation.reply->head));
}
