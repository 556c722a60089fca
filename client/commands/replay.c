/* spinctl replay, spinctl run --replay */
#include "commands/replay.h"

#include "commands/outcome.h"
#include "report/run_json.h"
#include "report/run_text.h"
#include "report/text/stepper.h"
#include "spind/json_file.h"

#include <unistd.h>

static bool is_interactive(const Cli *cli)
{
    return !cli->json && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

static bool check_replayable(const cJSON *result, GError **error)
{
    g_autofree char *name = run_view_name_of(result);
    return stepper_can_show(json_get(result, "evidence")) ||
           fault(error, FAULT_INPUT, "%s has no counterexample to replay: %s", name,
                 json_text(result, "detail"));
}

static int replay_result(const Cli *cli, const cJSON *result, Files *sources)
{
    if (cli_print_json(cli, result))
        return EXIT_SUCCESS;
    g_auto(Page) page = page_for_stdout();
    if (json_flag(result, "actual"))
        page_line(&page, DIM, "There is no counterexample; this is the test's trace.");
    run_text_detailed(&page, result, !is_interactive(cli));
    page_print(&page);
    if (is_interactive(cli))
        stepper_run(json_get(result, "evidence"), sources);
    return EXIT_SUCCESS;
}

static cJSON *read_result(const char *folder, GError **error)
{
    static const char *const REQUIRED[] = {"task", "status", "detail"};
    g_autofree char *path = g_build_filename(folder, "result.json", NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) content = file_read(path, &failure);
    if (!content) {
        fault(error, FAULT_INPUT,
              "%s: %s; name a TASK/TEST folder from `spinctl export`, or give RUN and TASK/TEST",
              path, failure->message);
        return NULL;
    }
    g_autoptr(cJSON) result = json_file_parse(content, path, error);
    for (size_t i = 0; result && i < G_N_ELEMENTS(REQUIRED); i++)
        if (!json_text(result, REQUIRED[i])) {
            fault(error, FAULT_INPUT, "%s: \"%s\" is missing, so `spinctl export` did not write it",
                  path, REQUIRED[i]);
            return NULL;
        }
    return g_steal_pointer(&result);
}

/* A link that points nowhere counts as present, since writing would follow it. */
static void restore_trace(const char *folder, const cJSON *result)
{
    g_autofree char *path = g_build_filename(folder, "trace.txt", NULL);
    if (json_flag(result, "actual") ||
        g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return;
    g_auto(Page) page = page_for_file();
    run_text_detailed(&page, result, true);
    g_autoptr(GError) failure = NULL;
    if (!g_file_set_contents(path, page.text->str, page.text->len, &failure))
        terminal_complain("%s", failure->message);
}

int replay_folder(Cli *cli, const char *folder, GError **error)
{
    g_autoptr(cJSON) result = read_result(folder, error);
    if (!result || !check_replayable(result, error))
        return EXIT_TROUBLE;
    restore_trace(folder, result);
    g_autoptr(Files) sources = files_new();
    return replay_result(cli, result, sources);
}

static int replay(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, 1, 2, error))
        return EXIT_TROUBLE;
    if (cli->count == 1)
        return replay_folder(cli, cli->args[0], error);
    g_autoptr(RunView) view = outcome_open(cli, cli->args[0], error);
    if (!view || !run_view_load_one(view, cli->args[1], error) ||
        !run_view_load_evidence(view, NULL, error))
        return EXIT_TROUBLE;
    g_autoptr(cJSON) result = run_json_result(view, json_first(view->results), true);
    if (!check_replayable(result, error))
        return EXIT_TROUBLE;
    g_autoptr(Files) sources =
        is_interactive(cli) ? run_view_files(view, json_first(view->tasks), error) : files_new();
    return sources ? replay_result(cli, result, sources) : EXIT_TROUBLE;
}

const Command command_replay = {
    "replay",
    "RUN TASK/TEST | DIR",
    "Step through a counterexample or a trace\n"
    "DIR is a test folder from `export`, and needs no daemon. On a terminal, Enter goes to the\n"
    "next step, b back, a number to that step, e to the end, and q quits. Otherwise every step is\n"
    "printed.",
    "  spinctl replay last lock/served\n"
    "  spinctl replay out/lock/served\n",
    replay,
};
