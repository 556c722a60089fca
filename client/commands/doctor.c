/* spinctl doctor */
#include "cli.h"
#include "terminal.h"

#define PATIENCE_SECONDS 60

static Message *ask(Cli *cli, const char *type, GError **error)
{
    g_autoptr(Message) request = message_new(type);
    cli_client(cli)->patience_seconds = PATIENCE_SECONDS;
    return client_call(cli_client(cli), request, error);
}

static void add_finding(cJSON *findings, const char *name, const char *problem, const char *fine)
{
    cJSON *finding = json_append_object(findings);
    json_set_text(finding, "name", name);
    json_set_text(finding, "status", problem ? "problem" : "ok");
    json_set_text(finding, "detail", problem ? problem : fine);
}

/* It reads the whole file, which may take minutes, so only staff may ask. */
static void examine_database(Cli *cli, cJSON *findings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Message) request = message_new("verify");
    cli_client(cli)->patience_seconds = 0;
    g_autoptr(Message) reply = client_call(cli_client(cli), request, &error);
    if (!g_error_matches(error, FAULT, FAULT_DENIED))
        add_finding(findings, "database", reply ? NULL : error->message,
                    "every page and file is sound");
}

static void examine(Cli *cli, cJSON *findings)
{
    g_autoptr(GError) error = NULL;
    const char *socket = cli_client(cli)->socket;
    g_autoptr(Message) reply = ask(cli, "status", &error);
    g_autofree char *cure = error && socket
                                ? g_strconcat(error->message,
                                              "; start it (systemctl start spind.socket) "
                                              "or correct the socket's path",
                                              NULL)
                                : g_strdup(error ? error->message : NULL);
    add_finding(findings, "daemon", cure, socket ? socket : "a private one, for this user");
    if (!reply)
        return;

    const cJSON *status = json_get(reply->head, "status"), *cluster = json_get(status, "cluster");
    if (json_flag(status, "waiting_for_disk"))
        add_finding(findings, "disk", "the state folder's disk is full: free some room", NULL);
    examine_database(cli, findings);
    if (cJSON_IsObject(cluster))
        add_finding(findings, "cluster", json_text(cluster, "problem"), "no trouble is known");
    /* With no core of its own and no cluster to ask, the daemon would keep us waiting. */
    if (json_text(cluster, "problem") && !json_int(status, "cores", 0))
        return;
    g_autoptr(Message) examined = ask(cli, "doctor", &error);
    if (examined) {
        json_move_items(json_get(examined->head, "findings"), findings);
        return;
    }
    g_autofree char *hint =
        g_strconcat(error->message, "; see spinctl status for what holds them up", NULL);
    add_finding(findings, "workers", hint, NULL);
}

static int doctor(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, 0, 0, error))
        return EXIT_TROUBLE;
    g_autoptr(cJSON) report = cJSON_CreateObject();
    cJSON *findings = json_set_array(report, "findings");
    examine(cli, findings);

    bool healthy = true;
    g_auto(Page) page = page_for_stdout();
    json_each (finding, findings) {
        bool problem = json_is(finding, "status", "problem");
        Style style = problem ? RED : json_is(finding, "status", "ok") ? GREEN : YELLOW;
        healthy = healthy && !problem;
        page_add_cell(&page, style, json_text(finding, "status"), 9);
        page_add_cell(&page, BOLD, json_text(finding, "name"), 11);
        page_line(&page, PLAIN, "%s", json_text(finding, "detail"));
    }
    json_set_flag(report, "healthy", healthy);
    if (!cli_print_json(cli, report))
        page_print(&page);
    return healthy ? EXIT_SUCCESS : EXIT_TROUBLE;
}

const Command command_doctor = {
    "doctor",
    "",
    "Try the daemon, its tools and its sandbox, and name the cure for each problem\n"
    "The exit status is 2 if there is a problem; a warning does not count.",
    "  spinctl doctor\n",
    doctor,
};
