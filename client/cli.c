#include "cli.h"

#include "cli_events.h"

#include <stdio.h>
#include <string.h>

/* GLib does not take -DN=3, which is how compilers and SPIN are used. */
static void split_defines(Cli *cli)
{
    for (char **word = cli->argv; *word && strcmp(*word, "--") != 0; word++)
        if (g_str_has_prefix(*word, "-D") && (*word)[2]) {
            g_autofree char *joined = *word;
            *word = g_strconcat("--define=", joined + 2, NULL);
        }
}

bool cli_parse(Cli *cli, const GOptionEntry *options, int least, int most, GError **error)
{
    for (const GOptionEntry *option = options; option && option->long_name; option++)
        if (option->short_name == 'D')
            split_defines(cli);
    const Command *command = cli->command;
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &cli->json, "Print JSON", NULL},
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &cli->socket,
         "The daemon's socket (default: $SPIND_SOCKET)", "PATH"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &cli->args, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree char *program = g_strconcat("spinctl ", command->name, NULL);
    g_autofree char *examples = g_strconcat("Examples:\n", command->examples, NULL);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_set_prgname(program);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, examples);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    g_option_context_add_main_entries(context, common, NULL);
    if (!g_option_context_parse_strv(context, &cli->argv, error))
        return false;
    cli->count = cli->args ? g_strv_length(cli->args) : 0;
    return (cli->count >= least && cli->count <= most) ||
           fault(error, FAULT_INPUT, "usage: %s %s", program, command->arguments);
}

void cli_clear(Cli *cli)
{
    g_strfreev(cli->argv);
    g_strfreev(cli->args);
    g_free(cli->socket);
    g_clear_pointer(&cli->client, client_free);
}

Client *cli_client(Cli *cli)
{
    if (!cli->client) {
        cli->client = client_new(cli->socket);
        cli->client->events = cli_events();
    }
    return cli->client;
}

bool cli_print_json(const Cli *cli, const cJSON *value)
{
    if (!cli->json)
        return false;
    g_autofree char *text = json_print(value);
    puts(text);
    return true;
}
