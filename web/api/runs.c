/* Runs that are under way or past. */
#include "api/handlers.h"
#include "api/zip.h"
#include "daemon/history.h"
#include "report/run_diff.h"
#include "report_formats.h"

#define MOST_FOUND 10000

static bool search(Call *call, const char *type, GError **error)
{
    const cJSON *args = call->args;
    g_auto(HistoryFilter) filter = {
        g_strdup(json_text(args, "user")),  g_strdup(json_text(args, "label")),
        g_strdup(json_text(args, "since")), g_strdup(json_text(args, "status")),
        g_strdup(json_text(args, "test")),  HISTORY_DEFAULT_LIMIT};
    if (!call_number(call, "limit", &filter.limit, error))
        return false;
    filter.limit = filter.limit ? MIN(filter.limit, MOST_FOUND) : MOST_FOUND;
    return call_reply(call, history_search(call->client, type, &filter, error));
}

bool search_runs(Call *call, GError **error)
{
    return search(call, "runs", error);
}

bool search_results(Call *call, GError **error)
{
    return search(call, "results", error);
}

bool show_run(Call *call, GError **error)
{
    g_autoptr(RunView) view = call_run(call, "run", error);
    return view &&
           call_reply_text(call, report_page_data(view, json_text(call->args, "student"), error));
}

bool await_run(Call *call, GError **error)
{
    int milliseconds = 0;
    g_autoptr(RunView) view =
        call_number(call, "ms", &milliseconds, error) ? call_run(call, "run", error) : NULL;
    if (!view || (!run_view_has_ended(view) && !run_view_await(view, milliseconds, error)))
        return false;
    bool with_page = run_view_has_ended(view) && json_get(call->args, "page");
    g_autoptr(GString) page = with_page ? report_page_data(view, NULL, error) : NULL;
    if (with_page && !page)
        return false;
    cJSON *reply = cJSON_CreateObject();
    json_set_copy(reply, "summary", view->summary);
    json_set_copy(reply, "searches", view->searches);
    if (page)
        json_set(reply, "page", cJSON_CreateRaw(page->str));
    return call_reply(call, reply);
}

bool cancel_run(Call *call, GError **error)
{
    return call_forward(call, call_run_request(call, "cancel", error), error, NULL);
}

bool prioritise_run(Call *call, GError **error)
{
    return call_forward(call, call_run_request(call, "priority", error), error, "priority");
}

bool repeat_run(Call *call, GError **error)
{
    g_autoptr(Message) request = call_run_request(call, "rerun", error);
    return request && call_write_settings(call, request->head, error) &&
           call_forward(call, g_steal_pointer(&request), error, "token", "failed");
}

bool compare_runs(Call *call, GError **error)
{
    g_autoptr(RunView) first = call_run(call, "run", error);
    g_autoptr(RunView) second = first ? call_run(call, "other", error) : NULL;
    return second && call_reply(call, run_diff(first, second, error));
}

/* Tasks that were submitted from different folders may use one path for different files. */
static bool clashes(Files *files, Files *others)
{
    files_each (file, files) {
        GBytes *other = files_get(others, file_path(file));
        if (other && !g_bytes_equal(other, file_content(file)))
            return true;
    }
    return false;
}

static bool gather_files(RunView *view, const cJSON *task, Files *into, GError **error)
{
    g_autoptr(Files) files = run_view_files(view, task, error);
    if (!files)
        return false;
    g_autofree char *folder = clashes(files, into) ? g_strdup_printf("task-%" G_GINT64_FORMAT "/",
                                                                     json_int(task, "id", 0))
                                                   : g_strdup("");
    files_each (file, files) {
        g_autofree char *path = g_strconcat(folder, file_path(file), NULL);
        files_put(into, path, file_content(file));
    }
    return true;
}

bool read_run_files(Call *call, GError **error)
{
    const char *name = json_text(call->args, "task");
    g_autoptr(RunView) view = call_run(call, "run", error);
    if (!view || !run_view_load(view, error))
        return false;
    g_autoptr(Files) files = files_new();
    const cJSON *first = NULL;
    json_each (task, view->tasks) {
        if (name && !json_is(task, "name", name))
            continue;
        first = first ? first : task;
        if (!gather_files(view, task, files, error))
            return false;
    }
    if (!first)
        return fault(error, FAULT_INPUT, "the run has no such task");
    cJSON *reply = cJSON_CreateObject();
    json_set_copy(reply, "entry", json_get(json_get(first, "spec"), "entry"));
    call_add_texts(reply, files);
    return call_reply(call, reply);
}

bool download_run_file(Call *call, GError **error)
{
    int id = 0;
    const char *path = json_text_or_empty(call->args, "path");
    g_autoptr(RunView) view =
        call_number(call, "task_id", &id, error) ? call_run(call, "run", error) : NULL;
    g_autoptr(cJSON) task = cJSON_CreateObject();
    json_set_number(task, "id", id);
    g_autoptr(Files) files = view ? run_view_files(view, task, error) : NULL;
    if (!files)
        return false;
    g_autofree char *name = g_path_get_basename(path);
    return files_get(files, path)
               ? call_download(call, g_bytes_ref(files_get(files, path)), "%s", name)
               : fault(error, FAULT_INPUT, "the task has no file \"%s\"", path);
}

/* A download cannot come with a notice, so it says in its name that it is incomplete. */
bool download_export(Call *call, GError **error)
{
    g_autoptr(RunView) view = call_run(call, "run", error);
    if (!view)
        return false;
    g_autofree char *top = g_strdup_printf("run-%" G_GINT64_FORMAT, view->id);
    g_autoptr(Zip) zip = zip_new(top);
    Export export = {view, top, zip_add, .data = zip};
    return export_make(&export, json_text(call->args, "test"), error) &&
           call_download(call, zip_finish(zip), "%s%s.zip", top,
                         export.failed || !run_view_has_ended(view) ? "-incomplete" : "");
}

bool download_report(Call *call, GError **error)
{
    const ReportFormat *format = report_format(json_text(call->args, "format"), NULL, error);
    g_autoptr(RunView) view = format ? call_run(call, "run", error) : NULL;
    GString *report =
        view ? report_make(view, json_text(call->args, "student"), format, error) : NULL;
    return report &&
           call_download(call, g_string_free_to_bytes(report), "run-%" G_GINT64_FORMAT "%s%s",
                         view->id, run_view_has_ended(view) ? "" : "-incomplete",
                         format->extensions[0]);
}
