/* spinctl assignment add|list|check|grade|release */
#include "commands/outcome.h"
#include "grading/assignments.h"
#include "grading/class_run.h"
#include "grading/public_part.h"
#include "grading/review_text.h"
#include "grading/student_text.h"
#include "moment.h"
#include "spind/grading.h"

#include <stdio.h>
#include <string.h>

/* A date alone means the end of that day. An age would be a date in the past, so it is refused. */
static char *utc_time(const char *text, GError **error)
{
    bool whole_day = g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d$", text, 0, 0);
    g_autofree char *time = g_strconcat(text, whole_day ? " 23:59:59" : "", NULL);
    char *utc = strchr(text, '-') ? moment_parse(time, "--due", NULL) : NULL;
    if (!utc)
        fault(error, FAULT_INPUT,
              "--due: \"%s\" is not a time such as 2027-03-01, '2027-03-01 18:00' or "
              "2027-03-01T18:00+01:00",
              text);
    return utc;
}

static bool publish(Cli *cli, const Rubric *rubric, const char *due, GError **error)
{
    g_autoptr(cJSON) outcome = cJSON_CreateObject();
    json_set_text(outcome, "assignment", cli->args[0]);
    json_set_number(outcome, "exercises", rubric->exercises->len);
    g_autoptr(Files) public = public_part_of(rubric, json_set_array(outcome, "notes"));
    g_autoptr(Submission) submission = submission_new("publish");
    json_set_text(submission_head(submission), "name", cli->args[0]);
    json_set_text(submission_head(submission), "due", due);
    json_set_text(submission_head(submission), "label", "rubric of an assignment");
    rubric_submit_files(submission, "rubric", rubric->files);
    rubric_submit_files(submission, "public", public);
    g_autoptr(Message) reply = submission_send(submission, cli_client(cli), error);
    if (!reply || cli_print_json(cli, outcome))
        return reply;
    g_auto(Page) page = page_for_stdout();
    page_line(&page, PLAIN, "%s is published with %u exercises%s%s%s", cli->args[0],
              rubric->exercises->len, due ? ", due " : "", due ? due : "", due ? " UTC" : "");
    json_each (note, json_get(outcome, "notes"))
        page_line(&page, YELLOW, "%s", note->valuestring);
    page_print(&page);
    return true;
}

static int add(Cli *cli, GError **error)
{
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    g_autofree char *typed = NULL, *due = NULL;
    const GOptionEntry entries[] = {
        {"due", 0, 0, G_OPTION_ARG_STRING, &typed, "Later hand-ins are flagged as late", "TIME"},
        RUN_SETTINGS_OPTIONS(&settings),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 2, 2, error) || (typed && !(due = utc_time(typed, error))))
        return EXIT_TROUBLE;
    g_autoptr(Rubric) rubric = rubric_open(cli->args[1], error);
    return rubric && trial_accept(cli_client(cli), rubric, &settings, error) &&
                   publish(cli, rubric, due, error)
               ? EXIT_SUCCESS
               : EXIT_TROUBLE;
}

static void print_assignment(Page *page, const cJSON *assignment)
{
    page_add(page, BOLD, "%s", json_text(assignment, "name"));
    if (json_text(assignment, "due"))
        page_add(page, PLAIN, ", due %s UTC", json_text(assignment, "due"));
    if (cJSON_IsNumber(json_get(assignment, "students")))
        page_add(page, PLAIN, ", handed in by %" G_GINT64_FORMAT,
                 json_int(assignment, "students", 0));
    if (json_int(assignment, "graded_run", 0))
        page_add(page, PLAIN, ", graded in run %" G_GINT64_FORMAT,
                 json_int(assignment, "graded_run", 0));
    page_line(page, GREEN, "%s", json_flag(assignment, "released") ? ", released" : "");
    json_each (receipt, json_get(assignment, "handins")) {
        page_add(page, PLAIN, "  ");
        student_text_receipt(page, receipt);
    }
}

static int list(Cli *cli, GError **error)
{
    g_autoptr(Message) reply = cli_parse(cli, NULL, 0, 0, error)
                                   ? assignments_call(cli_client(cli), "assignments", NULL, error)
                                   : NULL;
    if (!reply || cli_print_json(cli, reply->head))
        return EXIT_SUCCESS;
    g_auto(Page) page = page_for_stdout();
    json_each (assignment, json_get(reply->head, "assignments"))
        print_assignment(&page, assignment);
    if (!page.text->len)
        page_line(&page, PLAIN, "no assignments");
    page_print(&page);
    return EXIT_SUCCESS;
}

/* A folder is meant only where no assignment has the name. */
static Rubric *rubric_named(Cli *cli, const char *name, GError **error)
{
    Rubric *rubric = assignments_rubric(cli_client(cli), "rubric", name, error);
    if (rubric || !g_file_test(name, G_FILE_TEST_EXISTS))
        return rubric;
    g_clear_error(error);
    return rubric_open(name, error);
}

static int check(Cli *cli, GError **error)
{
    g_auto(RunSettings) settings = RUN_SETTINGS_INIT;
    const GOptionEntry entries[] = {RUN_SETTINGS_OPTIONS(&settings), G_OPTION_ENTRY_NULL};
    g_autoptr(Rubric) rubric =
        cli_parse(cli, entries, 1, 1, error) ? rubric_named(cli, cli->args[0], error) : NULL;
    g_autoptr(RunView) view =
        rubric ? trial_run(cli_client(cli), rubric, &settings, "review", error) : NULL;
    if (!view)
        return EXIT_TROUBLE;
    g_autoptr(cJSON) review = trial_review(rubric, view);
    if (!cli_print_json(cli, review)) {
        g_auto(Page) page = page_for_stdout();
        review_text(&page, review);
        page_print(&page);
    }
    return json_flag(review, "sound") ? EXIT_SUCCESS : EXIT_TROUBLE;
}

static RunView *grade_handins(Cli *cli, GradeOptions *options, bool latest, GError **error)
{
    const char *name = cli->args[0];
    g_autoptr(Rubric) rubric = assignments_rubric(cli_client(cli), "rubric", name, error);
    g_autoptr(GHashTable) extras =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cJSON_Delete);
    g_autoptr(Class) class =
        rubric ? assignments_class(cli_client(cli), name, latest, extras, error) : NULL;
    g_autofree char *title = g_strconcat(ASSIGNMENT_COURSE, name, NULL);
    g_autoptr(cJSON) course = cJSON_CreateObject();
    json_set_text(course, "course", title);
    return class ? class_run(cli_client(cli), rubric, class, extras, course, options, error) : NULL;
}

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
        cli_parse(cli, entries, 1, 1, error) ? grade_handins(cli, &options, latest, error) : NULL;
    return view && output_class(cli, view, &options.output, error) ? EXIT_SUCCESS : EXIT_TROUBLE;
}

static Message *request_release(Cli *cli, GError **error)
{
    g_autoptr(Message) reply = assignments_call(cli_client(cli), "release", cli->args[0], error);
    if (!reply || cJSON_IsObject(json_get(reply->head, "released")))
        return g_steal_pointer(&reply);
    g_auto(GradeOptions) options = {.settings = RUN_SETTINGS_INIT};
    g_autoptr(RunView) view = grade_handins(cli, &options, false, error);
    return view ? assignments_call(cli_client(cli), "release", cli->args[0], error) : NULL;
}

static int release(Cli *cli, GError **error)
{
    g_autoptr(Message) reply =
        cli_parse(cli, NULL, 1, 1, error) ? request_release(cli, error) : NULL;
    const cJSON *released = reply ? json_get(reply->head, "released") : NULL;
    if (!reply || cli_print_json(cli, released))
        return EXIT_SUCCESS;
    printf("students now see their marks of run %" G_GINT64_FORMAT "\n",
           json_int(released, "run", 0));
    if (json_int(released, "newer", 0))
        printf("hand-ins since that run: %" G_GINT64_FORMAT
               "; grade and release again to mark them\n",
               json_int(released, "newer", 0));
    return EXIT_SUCCESS;
}

static const Command ACTIONS[] = {
    {"assignment add", "NAME RUBRIC",
     "Publish a rubric, or replace the rubric or the date of a published one (staff)",
     "  spinctl assignment add lab1 rubrics/lab1 --due '2027-03-01 18:00'\n", add},
    {"assignment list", "", "List the assignments, with your own receipts",
     "  spinctl assignment list\n", list},
    {"assignment check", "NAME|RUBRIC",
     "Try the reference on its tests, and propose tests for the mistakes that they miss (staff)",
     "  spinctl assignment check lab1\n  spinctl assignment check rubrics/lab2\n", check},
    {"assignment grade", "NAME", "Mark each student's last on-time hand-in (staff)",
     "  spinctl assignment grade lab1 --roster roster.csv --csv marks.csv\n", grade},
    {"assignment release", "NAME",
     "Show students their marks from the last grading, or from a first one (staff)",
     "  spinctl assignment release lab1\n", release},
};

static int assignment(Cli *cli, GError **error)
{
    char **word = cli->argv + 1;
    while (*word && **word == '-')
        word += g_str_equal(*word, "--socket") && word[1] ? 2 : 1;
    g_autofree char *name = g_strconcat("assignment ", *word, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ACTIONS); i++) {
        if (!g_str_equal(name, ACTIONS[i].name))
            continue;
        for (g_free(*word); (word[0] = word[1]);)
            word++;
        cli->command = &ACTIONS[i];
        return ACTIONS[i].main(cli, error);
    }
    /* Prints the help if it was asked for; anything else is misuse. */
    return cli_parse(cli, NULL, CLI_ANY_NUMBER, CLI_ANY_NUMBER, error);
}

const Command command_assignment = {
    "assignment",
    "add|list|check|grade|release ...",
    "Publish a rubric for hand-ins, and mark them\n"
    "Each action has its own --help. All but `list` are for staff.",
    "  spinctl assignment add lab1 rubrics/lab1 --due 2027-03-01\n"
    "  spinctl assignment check lab1\n"
    "  spinctl assignment grade lab1\n"
    "  spinctl assignment release lab1\n",
    assignment,
};
