/* spinctl assignment grade|release|unrelease */
#include "commands/assignment.h"

#include "grading/class_run.h"
#include "grading/rubric_files.h"
#include "terminal.h"

#include <stdio.h>
#include <unistd.h>

static int grade(Cli *cli, GError **error)
{
    g_auto(GradeOptions) options = {.settings = RUN_SETTINGS_INIT};
    gboolean latest = false;
    const GOptionEntry entries[] = {
        GRADE_OPTIONS(&options),
        {"latest", 0, 0, G_OPTION_ARG_NONE, &latest,
         "Mark each student's last hand-in, even if an earlier one was on time", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(RunView) view =
        cli_parse(cli, entries, 1, 1, error)
            ? class_run_handins(cli_client(cli), cli->args[0], latest, &options, error)
            : NULL;
    return view && output_class(cli, view, &options.output, error) ? EXIT_SUCCESS : EXIT_TROUBLE;
}

static bool agrees_to_release_early(const char *name, const char *open_until, GError **error)
{
    g_autofree char *warning = g_strdup_printf(
        "%s is open until %s UTC, and feedback tells students what is wrong", name, open_until);
    char answer[8] = "";
    if (isatty(STDIN_FILENO) && isatty(STDERR_FILENO)) {
        terminal_complain("%s. Release it all the same? [y/N]", warning);
        if (fgets(answer, sizeof answer, stdin) && g_ascii_tolower(*answer) == 'y')
            return true;
    }
    return fault(error, FAULT_INPUT, "%s; nothing was released. Add --yes to do it all the same",
                 warning);
}

static Message *request_release(Cli *cli, bool sure, GError **error)
{
    g_autoptr(Message) request = assignment_request("release", cli->args[0]);
    json_set_flag(request->head, "sure", sure);
    g_autoptr(Message) reply = client_call(cli_client(cli), request, error);
    if (!reply || cJSON_IsObject(json_get(reply->head, "released")))
        return g_steal_pointer(&reply);
    const char *open_until = json_text(reply->head, "open_until");
    if (open_until)
        return agrees_to_release_early(cli->args[0], open_until, error)
                   ? request_release(cli, true, error)
                   : NULL;
    g_auto(GradeOptions) options = {.settings = RUN_SETTINGS_INIT};
    g_autoptr(RunView) view =
        class_run_handins(cli_client(cli), cli->args[0], false, &options, error);
    return view ? client_call(cli_client(cli), request, error) : NULL;
}

static int release(Cli *cli, GError **error)
{
    gboolean sure = false;
    const GOptionEntry entries[] = {
        {"yes", 'y', 0, G_OPTION_ARG_NONE, &sure, "Even before the due date or an extension's",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(Message) reply =
        cli_parse(cli, entries, 1, 1, error) ? request_release(cli, sure, error) : NULL;
    const cJSON *released = reply ? json_get(reply->head, "released") : NULL;
    if (!reply || cli_print_json(cli, released))
        return EXIT_SUCCESS;
    printf("students now see their marks of run %" G_GINT64_FORMAT "\n",
           json_int(released, "run", 0));
    if (json_int(released, "unsettled", 0))
        printf("marks that are held or undecided: %" G_GINT64_FORMAT
               "; settle them and release again\n",
               json_int(released, "unsettled", 0));
    if (json_int(released, "newer", 0))
        printf("hand-ins since that run: %" G_GINT64_FORMAT
               "; grade and release again to mark them\n",
               json_int(released, "newer", 0));
    return EXIT_SUCCESS;
}

static int unrelease(Cli *cli, GError **error)
{
    if (!cli_parse(cli, NULL, 1, 1, error))
        return EXIT_TROUBLE;
    g_autoptr(Message) request = assignment_request("unrelease", cli->args[0]);
    g_autoptr(Message) reply = client_call(cli_client(cli), request, error);
    if (reply)
        assignment_say(cli, reply->head, "the marks of %s %s", cli->args[0],
                       json_flag(reply->head, "was_released") ? "are hidden again"
                                                              : "were not released");
    return EXIT_SUCCESS;
}

const Command assignment_grade = {
    "assignment grade", "NAME", "Mark each student's last on-time hand-in (staff)",
    "  spinctl assignment grade lab1 --roster roster.csv --csv marks.csv\n", grade};

const Command assignment_release = {
    "assignment release", "NAME",
    "Show students their marks as they now stand in the last grading, or in a first one (staff)",
    "  spinctl assignment release lab1\n", release};

const Command assignment_unrelease = {
    "assignment unrelease", "NAME",
    "Hide the marks again, as if they had never been released (staff)",
    "  spinctl assignment unrelease lab1\n", unrelease};
