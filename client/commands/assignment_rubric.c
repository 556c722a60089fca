/* spinctl assignment add|check|get|remove */
#include "commands/assignment.h"

#include "daemon/follow.h"
#include "grading/review_text.h"
#include "grading/rubric_files.h"
#include "grading/starter.h"
#include "grading/trial.h"
#include "moment.h"

#include <math.h>

static void print_publication(const cJSON *outcome, const char *due)
{
    g_auto(Page) page = page_for_stdout();
    page_line(&page, PLAIN, "%s is published with %.0f exercises%s%s%s",
              json_text(outcome, "assignment"), json_number(outcome, "exercises", 0),
              due ? ", due " : "", due ? due : "", due ? " UTC" : "");
    review_text_public(&page, json_get(outcome, "public"));
    json_each (note, json_get(outcome, "notes"))
        page_line(&page, YELLOW, "%s", note->valuestring);
    page_print(&page);
}

static int add(Cli *cli, GError **error)
{
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    g_autofree char *typed = NULL, *due = NULL;
    double penalty = NAN;
    const GOptionEntry entries[] = {
        {"due", 0, 0, G_OPTION_ARG_STRING, &typed, "Later hand-ins are flagged as late", "TIME"},
        {"late-penalty", 0, 0, G_OPTION_ARG_DOUBLE, &penalty,
         "The share of their points that late work loses for each day begun", "PERCENT"},
        RUN_SETTINGS_OPTIONS(&settings),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 2, 2, error) || (typed && !(due = moment_parse_due(typed, error))))
        return EXIT_TROUBLE;
    g_autoptr(Rubric) rubric = rubric_open(cli->args[1], error);
    g_autoptr(Submission) submission =
        rubric ? trial_submission("publish", &settings, "rubric of an assignment", error) : NULL;
    if (!submission)
        return EXIT_TROUBLE;
    json_set_text(submission_head(submission), "name", cli->args[0]);
    json_set_text(submission_head(submission), "due", due);
    if (!isnan(penalty))
        json_set_number(submission_head(submission), "late_penalty", CLAMP(penalty, -1, 101));
    rubric_submit(submission, rubric);
    g_autoptr(RunView) view = follow_submission(submission, cli_client(cli), error);
    g_autoptr(cJSON) trial = view ? trial_accept(view, error) : NULL;
    g_autoptr(cJSON) outcome = trial ? trial_publication(cli->args[0], trial) : NULL;
    if (outcome && !cli_print_json(cli, outcome))
        print_publication(outcome, due);
    return EXIT_SUCCESS;
}

static bool is_assignment(Cli *cli, const char *name)
{
    g_autoptr(Message) request = message_new("assignments");
    g_autoptr(GError) told_later = NULL;
    g_autoptr(Message) reply = client_call(cli_client(cli), request, &told_later);
    json_each (assignment, reply ? json_get(reply->head, "assignments") : NULL)
        if (json_is(assignment, "name", name))
            return true;
    return false;
}

/* A folder is meant only where no assignment has the name. */
static bool name_rubric(Cli *cli, const char *name, Submission *submission, GError **error)
{
    if (!g_file_test(name, G_FILE_TEST_EXISTS) || is_assignment(cli, name)) {
        json_set_text(submission_head(submission), "assignment", name);
        return true;
    }
    g_autoptr(Rubric) rubric = rubric_open(name, error);
    if (rubric)
        rubric_submit(submission, rubric);
    return rubric;
}

static int check(Cli *cli, GError **error)
{
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    const GOptionEntry entries[] = {RUN_SETTINGS_OPTIONS(&settings), G_OPTION_ENTRY_NULL};
    g_autoptr(Submission) submission =
        cli_parse(cli, entries, 1, 1, error)
            ? trial_submission("review", &settings, "trial of a rubric", error)
            : NULL;
    g_autoptr(RunView) view = submission && name_rubric(cli, cli->args[0], submission, error)
                                  ? follow_submission(submission, cli_client(cli), error)
                                  : NULL;
    g_autoptr(cJSON) review = view ? trial_fetch(view, error) : NULL;
    if (review && !cli_print_json(cli, review)) {
        g_auto(Page) page = page_for_stdout();
        review_text(&page, review);
        page_print(&page);
    }
    return json_flag(review, "sound") ? EXIT_SUCCESS : EXIT_TROUBLE;
}

/* A file that is there already may be the student's work, so it stays. */
static int get(Cli *cli, GError **error)
{
    g_autoptr(Rubric) rubric = cli_parse(cli, NULL, 2, 2, error)
                                   ? rubric_fetch_public(cli_client(cli), cli->args[0], error)
                                   : NULL;
    if (!rubric)
        return EXIT_TROUBLE;
    g_autoptr(Files) all = starter_files(rubric), fresh = files_new();
    g_autoptr(cJSON) outcome = cJSON_CreateObject();
    cJSON *written = json_set_array(outcome, "written"), *kept = json_set_array(outcome, "kept");
    g_auto(Page) page = page_for_stdout();
    files_each (file, all) {
        g_autofree char *path = g_build_filename(cli->args[1], file_path(file), NULL);
        bool exists = g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
        if (!exists)
            files_put(fresh, file_path(file), file_content(file));
        json_append_text(exists ? kept : written, file_path(file));
        page_line(&page, exists ? YELLOW : PLAIN, exists ? "kept your %s" : "wrote %s", path);
    }
    if (files_write(fresh, cli->args[1], error) && !cli_print_json(cli, outcome))
        page_print(&page);
    return EXIT_SUCCESS;
}

static int remove_assignment(Cli *cli, GError **error)
{
    gboolean sure = false;
    const GOptionEntry entries[] = {
        {"yes", 'y', 0, G_OPTION_ARG_NONE, &sure, "Even if students have handed in", NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 1, 1, error))
        return EXIT_TROUBLE;
    g_autoptr(Message) request = assignment_request("remove", cli->args[0]);
    json_set_flag(request->head, "sure", sure);
    g_autoptr(Message) reply = client_call(cli_client(cli), request, error);
    if (reply)
        assignment_say(cli, reply->head, "%s is removed; its graded runs stay", cli->args[0]);
    return EXIT_SUCCESS;
}

const Command assignment_add = {
    "assignment add", "NAME RUBRIC",
    "Publish a rubric, or replace that of a published one, and list what students get (staff)",
    "  spinctl assignment add lab1 rubrics/lab1 --due '2027-03-01 18:00' --late-penalty 10\n", add};

const Command assignment_check = {
    "assignment check", "NAME|RUBRIC",
    "Try the reference on its tests, and propose tests for the mistakes that they miss (staff)",
    "  spinctl assignment check lab1\n  spinctl assignment check rubrics/lab2\n", check};

const Command assignment_get = {
    "assignment get", "NAME DIR",
    "Write an assignment's exercises and templates into a folder; it replaces no file",
    "  spinctl assignment get lab1 lab1\n", get};

const Command assignment_remove = {
    "assignment remove", "NAME",
    "Take an assignment away; its hand-ins become ordinary runs, which `prune` may remove (staff)",
    "  spinctl assignment remove lab0\n", remove_assignment};
