/* spinctl rerun */
#include "commands/outcome.h"
#include "interrupt.h"
#include "submit/run_settings.h"

static int rerun(Cli *cli, GError **error)
{
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    gboolean failed = false;
    const GOptionEntry entries[] = {
        {"failed", 0, 0, G_OPTION_ARG_NONE, &failed, "Only the tests with FAIL or ERROR", NULL},
        RUN_SETTINGS_OPTIONS(&settings),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(Message) request = cli_parse(cli, entries, 1, 1, error)
                                     ? run_view_named_request("rerun", cli->args[0], error)
                                     : NULL;
    if (!request || !run_settings_write(&settings, request->head, error))
        return EXIT_TROUBLE;
    g_autofree char *token = g_uuid_string_random();
    json_set_text(request->head, "token", token);
    json_set_flag(request->head, "failed", failed);
    interrupt_catch();
    g_autoptr(Message) reply = client_call(cli_client(cli), request, error);
    return reply ? outcome_await(cli, json_get(reply->head, "run"), FOLLOW_OR_CANCEL, error)
                 : EXIT_TROUBLE;
}

const Command command_rerun = {
    "rerun",
    "RUN",
    "Repeat a run from the files as they were submitted\n"
    "It keeps the run's label and options, except those given here. The exit status is that of "
    "`run`.",
    "  spinctl rerun last --failed --timeout 300\n"
    "  spinctl rerun 7 --no-cache\n",
    rerun,
};
