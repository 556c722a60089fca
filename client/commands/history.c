/* spinctl runs, spinctl results */
#include "daemon/history.h"
#include "cli.h"
#include "report/history_text.h"

static bool parse(Cli *cli, bool of_results, HistoryFilter *filter, GError **error)
{
    const GOptionEntry entries[] = {
        {"test", 0, 0, G_OPTION_ARG_STRING, &filter->test, "Only tests whose TASK/TEST matches",
         "GLOB"},
        {"user", 0, 0, G_OPTION_ARG_STRING, &filter->user,
         "Only this user's (staff see everyone's)", "NAME"},
        {"label", 0, 0, G_OPTION_ARG_STRING, &filter->label, "Only runs with this label", "TEXT"},
        {"since", 0, 0, G_OPTION_ARG_STRING, &filter->since,
         "From a date (2026-03-01) or an age (12h, 7d)", "WHEN"},
        {"status", 0, 0, G_OPTION_ARG_STRING, &filter->status,
         of_results ? "PASS, FAIL or ERROR"
                    : "PASS (all), FAIL or ERROR (some), queued, running, done or cancelled",
         "STATUS"},
        {"limit", 0, 0, G_OPTION_ARG_INT, &filter->limit,
         "At most this many (default: " G_STRINGIFY(HISTORY_DEFAULT_LIMIT) "; 0 for all)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    return cli_parse(cli, entries + !of_results, 0, 0, error);
}

static int search(Cli *cli, bool of_results, GError **error)
{
    const char *type = cli->command->name;
    g_auto(HistoryFilter) filter = {.limit = HISTORY_DEFAULT_LIMIT};
    g_autoptr(cJSON) found = parse(cli, of_results, &filter, error)
                                 ? history_search(cli_client(cli), type, &filter, error)
                                 : NULL;
    if (!found || cli_print_json(cli, found))
        return EXIT_SUCCESS;

    g_auto(Page) page = page_for_stdout();
    if (json_first(json_get(found, type)))
        (of_results ? history_text_results : history_text_runs)(&page, json_get(found, type));
    else
        page_line(&page, DIM, "no %s found", type);
    if (json_flag(found, "more"))
        page_line(&page, DIM, "There are more; raise --limit to see them.");
    page_print(&page);
    return EXIT_SUCCESS;
}

static int search_runs(Cli *cli, GError **error)
{
    return search(cli, false, error);
}

static int search_results(Cli *cli, GError **error)
{
    return search(cli, true, error);
}

const Command command_runs = {
    "runs",
    "",
    "List past runs, newest first",
    "  spinctl runs --since 7d --status FAIL\n"
    "  spinctl runs --user s001 --label lab2\n",
    search_runs,
};

const Command command_results = {
    "results",
    "",
    "Search the results of past runs, newest run first",
    "  spinctl results --test 'lock/*' --status FAIL\n"
    "  spinctl results --since 2026-03-01 --limit 0 --json\n",
    search_results,
};
