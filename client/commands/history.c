/* spinctl runs, spinctl results */
#include "cli.h"
#include "moment.h"
#include "report/history_text.h"

#define DEFAULT_LIMIT 50

typedef struct {
    char *user, *label, *since, *status, *test;
    int limit;
} Filter;

static void filter_clear(Filter *filter)
{
    g_free(filter->user);
    g_free(filter->label);
    g_free(filter->since);
    g_free(filter->status);
    g_free(filter->test);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

static bool parse(Cli *cli, bool of_results, Filter *filter, GError **error)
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
         "At most this many (default: " G_STRINGIFY(DEFAULT_LIMIT) "; 0 for all)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    return cli_parse(cli, entries + !of_results, 0, 0, error) &&
           (filter->limit >= 0 || fault(error, FAULT_INPUT, "--limit cannot be negative"));
}

static Message *request_for(const char *type, const Filter *filter, GError **error)
{
    g_autofree char *since = filter->since ? moment_parse(filter->since, "--since", error) : NULL;
    if (filter->since && !since)
        return NULL;
    Message *request = message_new(type);
    json_set_text(request->head, "user", filter->user);
    json_set_text(request->head, "label", filter->label);
    json_set_text(request->head, "since", since);
    json_set_text(request->head, "status", filter->status);
    json_set_text(request->head, "test", filter->test);
    return request;
}

/* Fetches one row more than it keeps, to learn whether there are more. */
static bool fetch(Client *client, Message *request, gint64 limit, cJSON *found, GError **error)
{
    cJSON *rows = json_set_array(found, json_text(request->head, "type"));
    gint64 missing = limit + 1;
    for (bool more = true; more && missing > 0;) {
        json_set_number(request->head, "limit", missing);
        g_autoptr(Message) reply = client_call(client, request, error);
        if (!reply)
            return false;
        missing -= cJSON_GetArraySize(json_get(reply->head, "rows"));
        json_move_items(json_get(reply->head, "rows"), rows);
        more = json_flag(reply->head, "more") && rows->child;
        if (more)
            json_set_copy(request->head, "after", rows->child->prev);
    }
    json_set_flag(found, "more", missing <= 0);
    if (missing <= 0 && rows->child)
        cJSON_Delete(cJSON_DetachItemViaPointer(rows, rows->child->prev));
    json_each (row, rows) {
        cJSON_DeleteItemFromObjectCaseSensitive(row, "task_id");
        cJSON_DeleteItemFromObjectCaseSensitive(row, "slot");
    }
    return true;
}

static int search(Cli *cli, bool of_results, GError **error)
{
    const char *type = cli->command->name;
    g_auto(Filter) filter = {.limit = DEFAULT_LIMIT};
    g_autoptr(Message) request =
        parse(cli, of_results, &filter, error) ? request_for(type, &filter, error) : NULL;
    g_autoptr(cJSON) found = cJSON_CreateObject();
    if (!request ||
        !fetch(cli_client(cli), request, filter.limit ? filter.limit : G_MAXINT, found, error) ||
        cli_print_json(cli, found))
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
