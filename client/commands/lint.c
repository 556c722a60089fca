/* spinctl lint */
#include "cli.h"
#include "daemon/fan_out.h"
#include "report/diagnostics_text.h"
#include "spind/formats.h"
#include "submit/collect.h"
#include "submit/left_out.h"
#include "submit/question.h"
#include "submit/run_settings.h"

typedef struct {
    const GPtrArray *tasks;
    const cJSON *options;
    cJSON *diagnostics;
    GHashTable *seen; /* a file that two models include is reported once */
    GPtrArray *left_out;
    int errors, warnings;
} Lint;

static Message *make_request(void *data, guint index)
{
    const Lint *lint = data;
    const Task *task = lint->tasks->pdata[index];
    return question_lint(task, lint->options);
}

static bool take_reply(void *data, guint index, const Message *reply, G_GNUC_UNUSED GError **error)
{
    Lint *lint = data;
    const Task *task = lint->tasks->pdata[index];
    if (json_flag(reply->head, "partial"))
        left_out_add(lint->left_out, task->origin, task_entry(task),
                     "only its form was read; use `spinctl run`", false);
    question_add_diagnostics(reply->head, task, lint->seen, lint->diagnostics);
    return true;
}

static void print(const Cli *cli, Lint *lint, cJSON *json)
{
    json_each (diagnostic, lint->diagnostics)
        ++*(json_is(diagnostic, "severity", "error") ? &lint->errors : &lint->warnings);
    json_set_number(json, "errors", lint->errors);
    json_set_number(json, "warnings", lint->warnings);
    json_set(json, "left_out", left_out_json(lint->left_out));
    if (cli_print_json(cli, json))
        return;
    g_auto(Page) page = page_for_stdout();
    json_each (diagnostic, lint->diagnostics)
        diagnostic_text(&page, diagnostic, "", true);
    page_print(&page);
    json_each (entry, json_get(json, "left_out"))
        terminal_complain("left out %s: %s", json_text_or_empty(entry, "file"),
                          json_text_or_empty(entry, "reason"));
}

static int lint_paths(Cli *cli, GError **error)
{
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    gboolean recursive = false;
    const GOptionEntry entries[] = {
        {"recursive", 'r', 0, G_OPTION_ARG_NONE, &recursive, "Include subfolders", NULL},
        {"define", 'D', 0, G_OPTION_ARG_STRING_ARRAY, &settings.defines,
         "Set a macro, as for `run`", "NAME[=VALUE]"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(cJSON) head = cJSON_CreateObject(), json = cJSON_CreateObject();
    settings.direct = true;
    if (!cli_parse(cli, entries, 1, CLI_ANY_NUMBER, error) ||
        !run_settings_write(&settings, head, error))
        return EXIT_TROUBLE;
    g_autoptr(GPtrArray) left_out = left_out_list_new();
    g_autoptr(GPtrArray) tasks =
        collect_run((const char *const *)cli->args, recursive, left_out, error);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Lint lint = {tasks, json_get(head, "options"), json_set_array(json, "diagnostics"), seen,
                 .left_out = left_out};
    if (!tasks ||
        !fan_out(cli_client(cli), &(FanOut){tasks->len, make_request, take_reply, &lint}, error))
        return EXIT_TROUBLE;
    print(cli, &lint, json);
    g_autofree char *known = format_extensions();
    if (!tasks->len)
        fault(error, FAULT_INPUT, "nothing to read: no task file (%s) in %s", known, cli->args[0]);
    return lint.errors ? EXIT_TROUBLE : EXIT_SUCCESS;
}

const Command command_lint = {
    "lint",
    "PATH...",
    "Find errors and likely mistakes in models, without a search\n"
    "It prints FILE:LINE:COLUMN: error: or warning:, and makes no run.\n"
    "Exit status: 0 no errors; 2 some error, or misuse.",
    "  spinctl lint lock.pml\n"
    "  spinctl lint -r lab -D N=3\n",
    lint_paths,
};
