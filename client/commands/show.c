/* spinctl wait, spinctl show */
#include "commands/outcome.h"
#include "interrupt.h"
#include "report/run_json.h"
#include "report/run_text.h"
#include "report/stage_times.h"

static int wait_for_run(Cli *cli, GError **error)
{
    g_autoptr(cJSON) run =
        cli_parse(cli, NULL, 1, 1, error) ? run_view_parse_name(cli->args[0], error) : NULL;
    interrupt_catch();
    return run ? outcome_await(cli, run, FOLLOW_ONLY, error) : EXIT_TROUBLE;
}

static void show_one(Cli *cli, RunView *view, const char *name, GError **error)
{
    if (!run_view_load_one(view, name, error) || !run_view_load_evidence(view, NULL, error) ||
        (cli->json && !stage_times_load(view, error)))
        return;
    g_autoptr(cJSON) json = cli->json ? run_json(view, true) : NULL;
    if (cli_print_json(cli, json))
        return;
    g_auto(Page) page = page_for_stdout();
    run_text_result(&page, view, json_first(view->results));
    page_print(&page);
}

static int show(Cli *cli, GError **error)
{
    g_autoptr(RunView) view =
        cli_parse(cli, NULL, 1, 2, error) ? outcome_open(cli, cli->args[0], error) : NULL;
    if (view && cli->count == 2)
        show_one(cli, view, cli->args[1], error);
    else if (view)
        outcome_print(cli, view, error);
    return EXIT_SUCCESS;
}

const Command command_wait = {
    "wait",
    "RUN",
    "Follow a run to its end, and print the results\n"
    "RUN is a number or \"last\". Ctrl-C only stops following. The exit status is that of `run`.",
    "  spinctl wait last\n",
    wait_for_run,
};

const Command command_show = {
    "show",
    "RUN [TASK/TEST]",
    "Print a run as it stands, or one result with its counterexample",
    "  spinctl show 7\n"
    "  spinctl show last 'lock/served'\n",
    show,
};
