#include "commands/commands.h"
#include "terminal.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static void print_overview(void)
{
    printf("Usage: spinctl [--socket PATH] COMMAND [ARGUMENTS] [--json]\n\n"
           "Checks LTL tasks, Promela models and TLA+ specs through spind.\n\nCommands:\n");
    for (const Command *const *command = COMMANDS; *command; command++)
        printf("  %-11s %.*s\n", (*command)->name, (int)strcspn((*command)->summary, "\n"),
               (*command)->summary);
    printf("\nExamples:\n"
           "  spinctl run tasks                  check a folder\n"
           "  spinctl show last lock/served      look at a counterexample\n"
           "  spinctl run --help                 every command has its own help\n");
}

/* The index of the first word that is neither an option nor the value of --socket. */
static int find_command_word(int argc, char **argv)
{
    int index = 1;
    while (index < argc && argv[index][0] == '-')
        index += strcmp(argv[index], "--socket") == 0 ? 2 : 1;
    return index;
}

static int run_command(const char *name, char **argv, int skipped, GError **error)
{
    const Command *const *command = COMMANDS;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    if (!*command)
        return fault(error, FAULT_INPUT, "unknown command \"%s\"; see spinctl --help", name);
    g_autoptr(GStrvBuilder) rest = g_strv_builder_new();
    for (int i = 0; argv[i]; i++)
        if (i != skipped)
            g_strv_builder_add(rest, argv[i]);
    g_auto(Cli) cli = {*command, .argv = g_strv_builder_end(rest)};
    return (*command)->main(&cli, error);
}

static int dispatch(int argc, char **argv, GError **error)
{
    int word = find_command_word(argc, argv);
    const char *const *all = (const char *const *)argv;
    if (word + 1 < argc && strcmp(argv[word], "help") == 0)
        return run_command(argv[word + 1], (char *[]){argv[0], "--help", NULL}, -1, error);
    if (word < argc && strcmp(argv[word], "help") != 0)
        return run_command(argv[word], argv, word, error);
    if (g_strv_contains(all, "--version")) {
        printf("spinctl %s\n", SPIND_VERSION);
        return EXIT_SUCCESS;
    }
    print_overview();
    bool asked = word < argc || g_strv_contains(all, "--help") || g_strv_contains(all, "-h");
    return asked ? EXIT_SUCCESS : EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
    /* Names and output are UTF-8 whatever the user's locale, and numbers keep their point. */
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(GError) error = NULL;
    int status = dispatch(argc, argv, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE && !error)
        fault(&error, FAULT_INPUT, "cannot write the output: %s", g_strerror(errno));
    if (error)
        terminal_complain("%s", error->message);
    return error ? EXIT_TROUBLE : status;
}
