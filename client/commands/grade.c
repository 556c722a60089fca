/* spinctl grade, spinctl marks, spinctl override */
#include "commands/outcome.h"
#include "gradebook/gradebook.h"
#include "grading/class_run.h"
#include "grading/dossier.h"
#include "grading/student_text.h"
#include "submit/folder.h"

#include <math.h>

static cJSON *course_of(Cli *cli, const char *regrade, GError **error)
{
    g_autoptr(cJSON) course = cJSON_CreateObject();
    if (regrade) {
        /* Later, "last" would be the rubric's trial. */
        g_autoptr(RunView) view = outcome_open(cli, regrade, error);
        json_set_number(course, "regrade", view ? view->id : 0);
    } else {
        g_autofree char *path = folder_open(cli->args[1], error);
        json_set_text(course, "course", path);
    }
    return *error ? NULL : g_steal_pointer(&course);
}

static int grade(Cli *cli, GError **error)
{
    g_auto(GradeOptions) options = {.settings = RUN_SETTINGS_INIT};
    g_autofree char *regrade = NULL;
    const GOptionEntry entries[] = {
        GRADE_OPTIONS(&options),
        {"regrade", 0, 0, G_OPTION_ARG_STRING, &regrade,
         "An earlier run of this class under another path, whose overrides hold", "RUN"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 2, 2, error))
        return EXIT_TROUBLE;
    g_autoptr(cJSON) course = course_of(cli, regrade, error);
    g_autoptr(Rubric) rubric = course ? rubric_open(cli->args[0], error) : NULL;
    g_autoptr(Class) class = rubric ? class_open(cli->args[1], error) : NULL;
    g_autoptr(RunView) view =
        class ? class_run(cli_client(cli), rubric, class, NULL, course, &options, error) : NULL;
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

static cJSON *read_score(const char *argument, GError **error)
{
    if (g_str_equal(argument, "none"))
        return cJSON_CreateNull();
    g_autofree char *text = g_strdelimit(g_strdup(argument), ",", '.');
    char *end;
    double score = g_ascii_strtod(text, &end);
    if (end != text && !*end && isfinite(score))
        return cJSON_CreateNumber(score);
    fault(error, FAULT_INPUT, "\"%s\" is not a score: give a number, or \"none\"", argument);
    return NULL;
}

static int override(Cli *cli, GError **error)
{
    g_autofree char *reason = NULL;
    const GOptionEntry entries[] = {
        {"reason", 0, 0, G_OPTION_ARG_STRING, &reason, "Why; the student reads it (required)",
         "TEXT"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(cJSON) score =
        cli_parse(cli, entries, 4, 4, error) ? read_score(cli->args[3], error) : NULL;
    g_autoptr(RunView) view = score ? outcome_open(cli, cli->args[0], error) : NULL;
    if (!view)
        return EXIT_TROUBLE;
    g_autoptr(Message) request = run_view_request(view, "override");
    json_set_text(request->head, "student", cli->args[1]);
    json_set_text(request->head, "task", cli->args[2]);
    json_set_copy(request->head, "score", score);
    json_set_text(request->head, "reason", reason);
    g_autoptr(Message) reply = client_call(view->client, request, error);
    g_autoptr(cJSON) book = reply ? gradebook_load_student(view, cli->args[1], error) : NULL;
    if (book && !cli_print_json(cli, book)) {
        g_auto(Page) page = page_for_stdout();
        const cJSON *student = json_first(json_get(book, "students"));
        student_text_heading(&page, student);
        json_each (mark, json_get(student, "exercises"))
            if (json_is(mark, "task", cli->args[2]))
                student_text_mark(&page, NULL, mark);
        page_print(&page);
    }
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

const Command command_override = {
    "override",
    "RUN STUDENT EXERCISE SCORE",
    "Set one mark by hand; it holds in later regrades too (staff)\n"
    "The SCORE \"none\" withdraws an override.",
    "  spinctl override 8 s001 response 0.5 --reason 'the sheet could be read this way'\n",
    override,
};
