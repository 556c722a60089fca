/* spinctl status */
#include "cli.h"
#include "daemon/server_status.h"
#include "report/run_text.h"
#include "report/search_text.h"

static void add_cluster(Page *page, const cJSON *cluster)
{
    if (!cJSON_IsObject(cluster))
        return;
    page_line(page, BOLD, "Slurm: %.0f of at most %.0f workers, %.0f pending",
              json_number(cluster, "running", 0), json_number(cluster, "workers", 0),
              json_number(cluster, "pending", 0));
    json_each (allocation, json_get(cluster, "allocations")) {
        page_add(page, PLAIN, "  %-12s", json_text(allocation, "worker"));
        if (json_text(allocation, "job"))
            page_add(page, PLAIN, "job %s ", json_text(allocation, "job"));
        const char *node = json_text(allocation, "node");
        page_line(page, PLAIN, "%s %s", node ? "on" : "waits for", node ? node : "a node");
    }
    if (json_text(cluster, "problem"))
        page_line(page, YELLOW, "%s", json_text(cluster, "problem"));
    const cJSON *first = json_first(json_get(cluster, "unfit"));
    for (const cJSON *unfit = first ? first->next : NULL; unfit; unfit = unfit->next)
        page_line(page, YELLOW, "node %s: %s", json_text(unfit, "node"), json_text(unfit, "cause"));
}

static void add_workers(Page *page, const cJSON *status)
{
    json_each (worker, json_get(status, "workers")) {
        page_add(page, PLAIN, "  %-12s%-10s", json_text(worker, "name"),
                 json_text(worker, "state"));
        if (json_get(worker, "run"))
            page_add(page, PLAIN, "run %" G_GINT64_FORMAT " for %.1f s", json_int(worker, "run", 0),
                     json_number(worker, "seconds", 0));
        g_autofree char *figures =
            json_get(worker, "search") ? search_text(json_get(worker, "search")) : NULL;
        if (figures)
            page_add(page, PLAIN, ": %s", figures);
        page_end_line(page);
    }
}

static void add_runs(Page *page, const cJSON *status)
{
    const cJSON *runs = json_get(status, "runs"), *others = json_get(status, "others");
    json_each (run, runs) {
        if (!json_text(run, "user"))
            break;
        page_add(page, PLAIN, "%s: ", json_text(run, "user"));
        run_text_summary(page, run);
    }
    if (cJSON_GetArraySize(runs) > STATUS_DESCRIBED_RUNS)
        page_line(page, DIM, "and %d more runs", cJSON_GetArraySize(runs) - STATUS_DESCRIBED_RUNS);
    if (json_int(others, "runs", 0))
        page_line(page, PLAIN, "other users: %.0f runs, %.0f jobs", json_number(others, "runs", 0),
                  json_number(others, "jobs", 0));
}

static int show_status(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, 0, 0, error))
        return EXIT_TROUBLE;
    g_autoptr(cJSON) status = server_status(cli_client(cli), error);
    if (!status || cli_print_json(cli, status))
        return EXIT_SUCCESS;

    g_auto(Page) page = page_for_stdout();
    page_line(&page, BOLD, "spind %s: %.0f cores, %.0f jobs running, %.0f queued",
              json_text(status, "version"), json_number(status, "cores", 0),
              json_number(status, "running", 0), json_number(status, "queued", 0));
    if (json_flag(status, "waiting_for_disk"))
        page_line(&page, YELLOW, "The server's disk is full; work goes on once there is room.");
    add_workers(&page, status);
    add_cluster(&page, json_get(status, "cluster"));
    add_runs(&page, status);
    page_print(&page);
    return EXIT_SUCCESS;
}

const Command command_status = {
    "status", "", "Show the queue and the cores", "  spinctl status\n", show_status,
};
