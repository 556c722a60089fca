/* spinctl cancel, spinctl priority, spinctl stop */
#include "cli.h"
#include "daemon/run_view.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STOP_WAIT_MS 30000

static int cancel(Cli *cli, GError **error)
{
    g_autoptr(Message) request = cli_parse(cli, NULL, 1, 1, error)
                                     ? run_view_named_request("cancel", cli->args[0], error)
                                     : NULL;
    g_autoptr(Message) reply = request ? client_call(cli_client(cli), request, error) : NULL;
    if (reply && !cli_print_json(cli, reply->head))
        printf("run %" G_GINT64_FORMAT " %s\n", json_int(reply->head, "run", 0),
               json_flag(reply->head, "cancelled") ? "cancelled" : "had already ended");
    return EXIT_SUCCESS;
}

static bool read_level(const char *word, gint64 *level, GError **error)
{
    static const char *const NAMES[] = {"low", "normal", "high"};
    for (*level = -1; *level <= 1; ++*level)
        if (strcmp(word, NAMES[*level + 1]) == 0)
            return true;
    return g_ascii_string_to_signed(word, 10, -1000, 1000, level, NULL) ||
           fault(error, FAULT_INPUT, "a priority is low, normal, high, or from -1000 to 1000");
}

static int set_priority(Cli *cli, GError **error)
{
    gint64 level;
    if (!cli_parse(cli, NULL, 2, 2, error) || !read_level(cli->args[1], &level, error))
        return EXIT_TROUBLE;
    g_autoptr(Message) request = run_view_named_request("priority", cli->args[0], error);
    if (!request)
        return EXIT_TROUBLE;
    json_set_number(request->head, "priority", level);
    g_autoptr(Message) reply = client_call(cli_client(cli), request, error);
    if (reply && !cli_print_json(cli, reply->head))
        printf("run %" G_GINT64_FORMAT " has priority %d\n", json_int(reply->head, "run", 0),
               (int)level);
    return EXIT_SUCCESS;
}

/* So that whatever follows `stop` finds the state unlocked. */
static void await_exit(int pid)
{
    struct pollfd exited = {syscall(SYS_pidfd_open, pid, 0), POLLIN, 0};
    if (exited.fd < 0)
        return;
    poll(&exited, 1, STOP_WAIT_MS);
    close(exited.fd);
}

static int stop(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, 0, 0, error))
        return EXIT_TROUBLE;
    Client *client = cli_client(cli);
    client->never_start = true;
    g_autoptr(Message) request = message_new("stop");
    g_autoptr(Message) reply = client_call(client, request, error);
    if (reply)
        await_exit(json_int(reply->head, "pid", 0));
    else if (!client->socket && g_error_matches(*error, FAULT, FAULT_UNAVAILABLE))
        g_clear_error(error);
    else
        return EXIT_TROUBLE;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    json_set_flag(json, "stopped", reply != NULL);
    if (!cli_print_json(cli, json))
        puts(reply ? "spind stopped" : "spind was not running");
    return EXIT_SUCCESS;
}

const Command command_cancel = {
    "cancel", "RUN", "Stop a run; what is undecided becomes ERROR", "  spinctl cancel last\n",
    cancel,
};

const Command command_priority = {
    "priority",
    "RUN low|normal|high|N",
    "Let a run go before or after the others (staff)\nNormal is 0, and higher goes first.",
    "  spinctl priority 7 high\n",
    set_priority,
};

const Command command_stop = {
    "stop",
    "",
    "Stop the daemon (staff)\nUnfinished runs go on when it starts again.",
    "  spinctl stop\n",
    stop,
};
