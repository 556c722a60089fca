/* spinctl export */
#include "commands/outcome.h"
#include "daemon/fan_out.h"
#include "report/evidence_text.h"
#include "report/run_json.h"
#include "report/run_text.h"
#include "spind/text.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    RunView *view;
    const char *root;
    GPtrArray *tests; /* the results that get a folder */
    int written, failed;
} Export;

/* A task's name can start with a PATH such as ../lab, which must not lead out of the root. */
static char *folder_of(const Export *export, const cJSON *result)
{
    g_autofree char *name = run_view_name_of(result);
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    for (char **part = parts; *part; part++)
        if (strcmp(*part, "..") == 0)
            g_strdelimit(*part, ".", '_');
    g_autofree char *below = g_strjoinv("/", parts);
    return g_build_filename(export->root, below, NULL);
}

/* Or an old trail could be left beside a model that no longer fails. */
static void remove_earlier_export(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "result.json", NULL);
    g_autoptr(GBytes) content = file_read(path, NULL);
    g_autoptr(cJSON) earlier = content ? cJSON_Parse(g_bytes_get_data(content, NULL)) : NULL;
    json_each (name, json_get(earlier, "files")) {
        if (!cJSON_IsString(name) || !path_is_plain(name->valuestring))
            continue;
        g_autofree char *file = g_build_filename(folder, name->valuestring, NULL);
        remove(file);
    }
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

static bool write_test(void *data, guint index, const Message *reply, GError **error)
{
    Export *export = data;
    const cJSON *result = export->tests->pdata[index];
    g_autofree char *folder = folder_of(export, result);
    g_autoptr(Files) files = message_files(reply, json_get(reply->head, "artifacts"), error);
    if (!files)
        return false;
    const cJSON *failure = json_get(reply->head, "error");
    if (failure && !json_is(result, "status", "ERROR")) {
        terminal_complain("%s is incomplete: %s", folder, json_text(failure, "detail"));
        export->failed++;
    }
    add_own_files(export, result, files);
    remove_earlier_export(folder);
    export->written++;
    return files_write(files, folder, error);
}

static Message *request_test(void *data, guint index)
{
    const Export *export = data;
    const cJSON *result = export->tests->pdata[index];
    Message *request = run_view_request(export->view, "export");
    json_set_copy(request->head, "task_id", json_get(result, "task_id"));
    json_set_copy(request->head, "slot", json_get(result, "slot"));
    return request;
}

static bool write_tests(Export *export, GError **error)
{
    g_autoptr(GPtrArray) tests = export->tests = g_ptr_array_new();
    json_each (result, export->view->results)
        if (json_text(result, "test"))
            g_ptr_array_add(tests, result);
    return fan_out(export->view->client, &(FanOut){tests->len, request_test, write_test, export},
                   error);
}

static bool write_report(const Export *export, GError **error)
{
    g_auto(Page) page = page_for_file();
    run_text(&page, export->view, TEXT_FULL);
    g_autoptr(Files) files = files_new();
    files_put_text(files, "report.txt", page.text->str);
    return files_write(files, export->root, error);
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

static int export_run(Cli *cli, GError **error)
{
    g_autofree char *glob = NULL;
    const GOptionEntry options[] = {
        {"test", 0, 0, G_OPTION_ARG_STRING, &glob, "Only tests whose TASK/TEST matches", "GLOB"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(RunView) view =
        cli_parse(cli, options, 2, 2, error) ? outcome_open(cli, cli->args[0], error) : NULL;
    if (!view)
        return EXIT_TROUBLE;
    Export export = {view, .root = cli->args[1]};
    if (!run_view_load(view, error) || !keep_matching(view, glob, error) ||
        !run_view_load_evidence(view, NULL, error) || !write_report(&export, error) ||
        !write_tests(&export, error))
        return EXIT_TROUBLE;

    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_set_number(json, "run", view->id);
    json_set_text(json, "folder", export.root);
    json_set_number(json, "tests", export.written);
    g_auto(Page) page = page_for_stdout();
    page_line(&page, PLAIN, "wrote report.txt and %d test folder%s to %s", export.written,
              export.written == 1 ? "" : "s", export.root);
    if (!cli_print_json(cli, json))
        page_print(&page);
    return export.failed ? EXIT_TROUBLE : EXIT_SUCCESS;
}

const Command command_export = {
    "export",
    "RUN DIR",
    "Write report.txt and a folder of files for each test\n"
    "Each folder holds a model, its logs and trail, and the commands that check it by hand.",
    "  spinctl export last out\n"
    "  spinctl export 7 out --test 'lock/*'\n",
    export_run,
};
