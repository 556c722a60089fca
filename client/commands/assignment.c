/* spinctl assignment ACTION */
#include "commands/assignment.h"

#include "terminal.h"

#include <string.h>

static const Command *const ACTIONS[] = {
    &assignment_add,       &assignment_list,   &assignment_get,   &assignment_check,
    &assignment_extend,    &assignment_group,  &assignment_grade, &assignment_release,
    &assignment_unrelease, &assignment_remove,
};

void assignment_say(const Cli *cli, const cJSON *json, const char *format, ...)
{
    if (cli_print_json(cli, json))
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *line = g_strdup_vprintf(format, args);
    va_end(args);
    g_auto(Page) page = page_for_stdout();
    page_line(&page, PLAIN, "%s", line);
    page_print(&page);
}

static int assignment(Cli *cli, GError **error)
{
    char **word = cli->argv + 1;
    while (*word && **word == '-')
        word += g_str_equal(*word, "--socket") && word[1] ? 2 : 1;
    g_autofree char *name = g_strconcat("assignment ", *word, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ACTIONS); i++) {
        if (!g_str_equal(name, ACTIONS[i]->name))
            continue;
        for (g_free(*word); (word[0] = word[1]);)
            word++;
        cli->command = ACTIONS[i];
        return ACTIONS[i]->main(cli, error);
    }
    /* Prints the help if it was asked for; anything else is misuse. */
    return cli_parse(cli, NULL, CLI_ANY_NUMBER, CLI_ANY_NUMBER, error);
}

const Command command_assignment = {
    "assignment",
    "add|list|get|check|extend|group|grade|release|unrelease|remove ...",
    "Publish a rubric for hand-ins, and mark them\n"
    "Each action has its own --help. All but `list` and `get` are for staff.",
    "  spinctl assignment add lab1 rubrics/lab1 --due 2027-03-01\n"
    "  spinctl assignment get lab1 lab1\n"
    "  spinctl assignment check lab1\n"
    "  spinctl assignment grade lab1\n"
    "  spinctl assignment release lab1\n",
    assignment,
};
