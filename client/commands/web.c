/* spinctl web */
#include "commands/web.h"

#include "spind/places.h"

#include <errno.h>
#include <unistd.h>

#define USER_HEADER "X-Remote-User"
#define PROXY_USER "www-data"

static bool check_class_options(WebOptions *options, GError **error)
{
    if (options->port != WEB_ANY_PORT)
        return fault(error, FAULT_INPUT, "--listen cannot go with --port");
    if (!options->user_header)
        options->user_header = g_strdup(USER_HEADER);
    if (!options->proxy_user)
        options->proxy_user = g_strdup(PROXY_USER);
    return (options->origin &&
            g_regex_match_simple("^https?://[^/?#@\\s]+/?$", options->origin, 0, 0)) ||
           fault(error, FAULT_INPUT,
                 "--listen needs the address that users open, without a path, such as: "
                 "--origin https://lab.example.edu");
}

bool web_options_parse(Cli *cli, WebOptions *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"port", 0, 0, G_OPTION_ARG_INT, &options->port,
         "On loopback; 0 picks a free one (default: " G_STRINGIFY(WEB_USUAL_PORT) ", if free)",
         "N"},
        {"no-open", 0, 0, G_OPTION_ARG_NONE, &options->no_open, "Only print the link", NULL},
        {"listen", 0, 0, G_OPTION_ARG_FILENAME, &options->listen,
         "Serve a class on this Unix socket, behind a proxy", "PATH"},
        {"origin", 0, 0, G_OPTION_ARG_STRING, &options->origin,
         "The proxy's address, such as https://lab.example.edu", "URL"},
        {"user-header", 0, 0, G_OPTION_ARG_STRING, &options->user_header,
         "Where the proxy names the user (default: " USER_HEADER ")", "NAME"},
        {"proxy-user", 0, 0, G_OPTION_ARG_STRING, &options->proxy_user,
         "The only account that may connect (default: " PROXY_USER ")", "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    options->port = WEB_ANY_PORT;
    if (!cli_parse(cli, entries, 0, 0, error))
        return false;
    if (options->listen)
        return check_class_options(options, error);
    if (options->origin || options->user_header || options->proxy_user)
        return fault(error, FAULT_INPUT, "--origin, --user-header and --proxy-user need --listen");
    return (options->port >= WEB_ANY_PORT && options->port <= G_MAXUINT16) ||
           fault(error, FAULT_INPUT, "--port must be from 0 to %d", G_MAXUINT16);
}

void web_options_clear(WebOptions *options)
{
    g_free(options->listen);
    g_free(options->origin);
    g_free(options->user_header);
    g_free(options->proxy_user);
}

static int web(Cli *cli, GError **error)
{
    g_auto(WebOptions) options = {0};
    g_auto(GStrv) argv = g_strdupv(cli->argv);
    if (!web_options_parse(cli, &options, error))
        return EXIT_TROUBLE;
    g_autofree char *program = places_program("spind-web");
    execv(program, argv);
    return fault(error, FAULT_INPUT, "cannot start %s: %s", program, g_strerror(errno));
}

const Command command_web = {
    "web",
    "",
    "Open the lab in a browser: write, check, step through, hand in and grade\n"
    "It serves your own work on loopback until Ctrl-C, and prints the link that signs you in.",
    "  spinctl web\n"
    "  spinctl web --no-open --port 8080\n",
    web,
};
