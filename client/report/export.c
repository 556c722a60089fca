#include "report/export.h"

#include "daemon/fan_out.h"
#include "report/evidence_text.h"
#include "report/run_json.h"
#include "report/run_text.h"
#include "spind/fault.h"
#include "spind/text.h"

#include <string.h>

/* A task's name can start with a PATH such as ../lab, which must not lead out of the root. */
static char *folder_of(const cJSON *result)
{
    g_autofree char *name = run_view_name_of(result);
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (strcmp(*part, "..") == 0)
            g_strdelimit(*part, ".", '_');
    g_autofree char *below = g_strjoinv("/", parts);
    g_autofree char *plain = g_canonicalize_filename(below, "/");
    return g_strdup(plain + strspn(plain, "/"));
}

static void add_own_files(const Export *export, const cJSON *result, Files *files)
{
    if (!files_get(files, "trace.txt")) {
        g_auto(Page) page = page_for_file();
        run_text_result(&page, export->view, result);
        files_put_text(files, "trace.txt", page.text->str);
    }
    g_autoptr(cJSON) json = run_json_result(export->view, result, true);
    cJSON *names = json_set_array(json, "files");
    files_each (file, files)
        json_append_text(names, file_path(file));
    g_autofree char *text = cJSON_Print(json);
    files_put_text(files, "result.json", text);
}

typedef struct {
    Export *export;
    GPtrArray *results; /* those that get a folder */
} Tests;

static bool write_test(void *data, guint index, const Message *reply, GError **error)
{
    const Tests *tests = data;
    Export *export = tests->export;
    const cJSON *result = tests->results->pdata[index];
    g_autofree char *folder = folder_of(result);
    g_autoptr(Files) files = message_files(reply, json_get(reply->head, "artifacts"), error);
    if (!files)
        return false;
    const cJSON *failure = json_get(reply->head, "error");
    if (failure && !json_is(result, "status", "ERROR")) {
        client_notice(export->view->client, "%s/%s is incomplete: %s", export->root, folder,
                      json_text(failure, "detail"));
        export->failed++;
    }
    add_own_files(export, result, files);
    export->written++;
    return export->write(export->data, folder, files, error);
}

static Message *request_test(void *data, guint index)
{
    const Tests *tests = data;
    const cJSON *result = tests->results->pdata[index];
    Message *request = run_view_request(tests->export->view, "export");
    json_set_copy(request->head, "task_id", json_get(result, "task_id"));
    json_set_copy(request->head, "slot", json_get(result, "slot"));
    return request;
}

static bool write_tests(Export *export, GError **error)
{
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    json_each (result, export->view->results)
        if (json_text(result, "test"))
            g_ptr_array_add(results, result);
    FanOut calls = {results->len, request_test, write_test, &(Tests){export, results}};
    return fan_out(export->view->client, &calls, error);
}

static bool write_report(const Export *export, GError **error)
{
    g_auto(Page) page = page_for_file();
    run_text(&page, export->view, TEXT_FULL);
    g_autoptr(Files) files = files_new();
    files_put_text(files, "report.txt", page.text->str);
    return export->write(export->data, "", files, error);
}

static bool keep_matching(RunView *view, const char *glob, GError **error)
{
    for (cJSON *result = json_first(view->results), *next; glob && result; result = next) {
        next = result->next;
        g_autofree char *name = run_view_name_of(result);
        if (!text_matches(glob, name))
            cJSON_Delete(cJSON_DetachItemViaPointer(view->results, result));
    }
    return json_first(view->results) ||
           fault(error, FAULT_INPUT, "nothing to export: the run has no such result%s",
                 run_view_has_ended(view) ? "" : " yet");
}

bool export_make(Export *export, const char *glob, GError **error)
{
    return run_view_load(export->view, error) && keep_matching(export->view, glob, error) &&
           run_view_load_evidence(export->view, NULL, error) && write_report(export, error) &&
           write_tests(export, error);
}
