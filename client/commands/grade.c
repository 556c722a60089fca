/* spinctl grade, spinctl marks */
#include "commands/outcome.h"
#include "grading/class_run.h"
#include "grading/dossier_text.h"
#include "grading/rubric_files.h"
#include "spind/course/answers.h"
#include "submit/folder.h"

static cJSON *course_of(Cli *cli, const char *name, const char *regrade, GError **error)
{
    g_autoptr(cJSON) course = cJSON_CreateObject();
    if (name && (regrade || !*name)) {
        fault(error, FAULT_INPUT, "--course needs a name, and cannot go with --regrade");
    } else if (name) {
        json_set_text(course, "course", name);
    } else if (regrade) {
        g_autoptr(RunView) view = outcome_open(cli, regrade, error);
        json_set_number(course, "regrade", view ? view->id : 0);
    } else {
        g_autofree char *path = folder_open(cli->args[1], error);
        json_set_text(course, "path", path);
    }
    return *error ? NULL : g_steal_pointer(&course);
}

static int grade(Cli *cli, GError **error)
{
    g_auto(GradeOptions) options = {.settings = RUN_SETTINGS_INIT};
    g_autofree char *name = NULL, *regrade = NULL, *code_page = NULL;
    const GOptionEntry entries[] = {
        GRADE_OPTIONS(&options),
        {"course", 0, 0, G_OPTION_ARG_STRING, &name,
         "The class that regrades and overrides belong to (default: CLASS's path)", "NAME"},
        {"regrade", 0, 0, G_OPTION_ARG_STRING, &regrade, "The same, named by an earlier run",
         "RUN"},
        CODE_PAGE_OPTION(&code_page),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 2, 2, error))
        return EXIT_TROUBLE;
    g_autoptr(cJSON) course = course_of(cli, name, regrade, error);
    g_autoptr(Rubric) rubric = course ? rubric_open(cli->args[0], error) : NULL;
    g_auto(GStrv) wanted = rubric ? answers_wanted(rubric) : NULL;
    Intake intake = {code_page, (const char *const *)wanted, false};
    g_autoptr(Class) class = rubric ? class_open(cli->args[1], &intake, error) : NULL;
    g_autoptr(RunView) view =
        class ? class_run_files(cli_client(cli), rubric, class, course, &options, error) : NULL;
    g_clear_pointer(&class, class_free);
    return view && output_class(cli, view, &options.output, error) ? EXIT_SUCCESS : EXIT_TROUBLE;
}

static int marks(Cli *cli, GError **error)
{
    g_auto(Output) output = {0};
    const GOptionEntry entries[] = {OUTPUT_OPTIONS(&output), G_OPTION_ENTRY_NULL};
    if (!cli_parse(cli, entries, 1, 3, error) || !output_prepare(&output, error))
        return EXIT_TROUBLE;
    if (cli->count > 1 && (output.csv || output.feedback || output.sheet))
        return fault(error, FAULT_INPUT, "files are written for a whole class; leave out STUDENT");
    g_autoptr(RunView) view = outcome_open(cli, cli->args[0], error);
    if (view && cli->count > 1)
        dossier_print(cli, view, cli->args[1], cli->args[2], error);
    else if (view)
        output_class(cli, view, &output, error);
    return EXIT_SUCCESS;
}

const Command command_grade = {
    "grade",
    "RUBRIC CLASS",
    "Mark a class by what its answers mean (staff)\n"
    "RUBRIC is a task folder. CLASS has a folder for each student, or is a Moodle or Canvas zip.\n"
    "Grading the same CLASS again reruns only what changed, and lists the marks that move.",
    "  spinctl grade tasks/course/rubric tasks/course/class\n"
    "  spinctl grade lab1 submissions.zip --sheet worksheet.csv --feedback feedback\n",
    grade,
};

const Command command_marks = {
    "marks",
    "RUN [STUDENT [EXERCISE]]",
    "Print a graded class, or the evidence behind one student's marks (staff)\n"
    "With an EXERCISE it also prints the files that were checked.",
    "  spinctl marks last --csv marks.csv\n"
    "  spinctl marks 8 s001 response\n",
    marks,
};
