/* spinctl export */
#include "report/export.h"
#include "commands/outcome.h"
#include "terminal.h"

#include <stdio.h>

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

static bool write_folder(void *root, const char *below, Files *files, GError **error)
{
    g_autofree char *folder = g_build_filename(root, below, NULL);
    if (*below)
        remove_earlier_export(folder);
    return files_write(files, folder, error);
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
    Export export = {view, cli->args[1], write_folder, .data = cli->args[1]};
    if (!export_make(&export, glob, error))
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
