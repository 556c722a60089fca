/* What every command shares: its description, its arguments and its way to the daemon. */
#pragma once

#include "daemon/client.h"
#include "spind/fault.h"

enum { EXIT_ALL_PASS = 0, EXIT_SOME_FAIL = 1, EXIT_TROUBLE = 2 };

typedef struct Cli Cli;

typedef struct {
    const char *name;
    const char *arguments; /* as in the usage line */
    const char *summary;
    const char *examples;
    /* Returns the exit status. If it sets *error, that is printed and the status is 2. */
    int (*main)(Cli *cli, GError **error);
} Command;

struct Cli {
    const Command *command;
    char **argv; /* without the command's name */

    /* Set by cli_parse. */
    char **args;
    int count;
    char *socket;
    gboolean json;

    Client *client;
};

#define CLI_ANY_NUMBER G_MAXINT

/* Reads the command's own options (may be NULL), --socket and --json. --help exits. */
bool cli_parse(Cli *cli, const GOptionEntry *options, int least, int most, GError **error);
void cli_clear(Cli *cli);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cli, cli_clear)

/* It connects on first use. */
Client *cli_client(Cli *cli);

/* Prints the value if --json was given, and says whether it was. */
bool cli_print_json(const Cli *cli, const cJSON *value);
