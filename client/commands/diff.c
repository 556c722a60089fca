/* spinctl diff */
#include "commands/outcome.h"
#include "report/run_diff.h"
#include "report/run_text.h"

#include <string.h>

static const char *const HEADINGS[UNCHANGED] = {"Began to fail", "Fixed", "Changed otherwise",
                                                "New", "Gone"};

static void add_entry(Page *page, const cJSON *entry)
{
    const char *before = json_text(entry, "before"), *after = json_text(entry, "after");
    g_autofree char *name = run_view_name_of(entry);
    page_add(page, run_text_status_style(before), "  %-5s", before ? before : "");
    page_add(page, DIM, " -> ");
    page_add(page, run_text_status_style(after), "%-7s", after ? after : "");
    page_line(page, PLAIN, "%s", name);
    if (after && strcmp(after, "PASS") != 0)
        page_line(page, DIM, "%18s%s", "", json_text_or_empty(entry, "detail"));
}

static void print(const cJSON *diff)
{
    g_auto(Page) page = page_for_stdout();
    for (Change change = 0; change < UNCHANGED; change++) {
        const cJSON *entries = json_get(diff, CHANGE_KEYS[change]);
        if (json_first(entries))
            page_line(&page, BOLD, "%s:", HEADINGS[change]);
        json_each (entry, entries)
            add_entry(&page, entry);
    }
    page_add(&page, BOLD, "run %.0f -> run %.0f: ", json_number(diff, "from", 0),
             json_number(diff, "to", 0));
    for (Change change = 0; change < UNCHANGED; change++)
        page_add(&page, PLAIN, "%d %s, ", cJSON_GetArraySize(json_get(diff, CHANGE_KEYS[change])),
                 CHANGE_KEYS[change]);
    page_line(&page, PLAIN, "%.0f unchanged", json_number(diff, "unchanged", 0));
    page_print(&page);
}

static int show_diff(Cli *cli, GError **error)
{
    g_autoptr(RunView) first =
        cli_parse(cli, NULL, 2, 2, error) ? outcome_open(cli, cli->args[0], error) : NULL;
    g_autoptr(RunView) second = first ? outcome_open(cli, cli->args[1], error) : NULL;
    g_autoptr(cJSON) diff = second ? run_diff(first, second, error) : NULL;
    if (diff && !cli_print_json(cli, diff))
        print(diff);
    return EXIT_SUCCESS;
}

const Command command_diff = {
    "diff",
    "RUN RUN",
    "Show what began to fail and what was fixed, from one run to another",
    "  spinctl diff 7 last\n",
    show_diff,
};
