/* spinctl override, spinctl confirm, spinctl adjust */
#include "commands/outcome.h"
#include "gradebook/gradebook.h"
#include "grading/student_text.h"

#include <math.h>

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

static void print_student(const cJSON *book, const char *task)
{
    g_auto(Page) page = page_for_stdout();
    const cJSON *student = json_first(json_get(book, "students"));
    student_text_heading(&page, student);
    json_each (mark, json_get(student, "exercises"))
        if (task && json_is(mark, "task", task))
            student_text_mark(&page, NULL, mark);
    if (json_get(student, "handin"))
        page_line(&page, DIM, "The student sees this after the next `spinctl assignment release`.");
    page_print(&page);
}

/* The request has the command's name. Its arguments are RUN, STUDENT, and perhaps an exercise and
 * a score. */
static int decide(Cli *cli, bool of_exercise, bool with_score, GError **error)
{
    g_autofree char *reason = NULL;
    const GOptionEntry entries[] = {
        {"reason", 0, 0, G_OPTION_ARG_STRING, &reason,
         with_score ? "Why; the student reads it (required)" : "Why; the student reads it", "TEXT"},
        G_OPTION_ENTRY_NULL,
    };
    int count = 2 + of_exercise + with_score;
    if (!cli_parse(cli, entries, count, count, error))
        return EXIT_TROUBLE;
    g_autoptr(cJSON) score = with_score ? read_score(cli->args[count - 1], error) : NULL;
    g_autoptr(RunView) view = score || !with_score ? outcome_open(cli, cli->args[0], error) : NULL;
    if (!view)
        return EXIT_TROUBLE;
    const char *task = of_exercise ? cli->args[2] : NULL;
    g_autoptr(Message) request = run_view_request(view, cli->command->name);
    json_set_text(request->head, "student", cli->args[1]);
    json_set_text(request->head, "task", task);
    json_set_text(request->head, "reason", reason);
    if (score)
        json_set_copy(request->head, "score", score);
    g_autoptr(Message) reply = client_call(view->client, request, error);
    g_autoptr(cJSON) book = reply ? gradebook_load(view, cli->args[1], BOOK_PLAIN, error) : NULL;
    if (book && !cli_print_json(cli, book))
        print_student(book, task);
    return EXIT_SUCCESS;
}

static int override(Cli *cli, GError **error)
{
    return decide(cli, true, true, error);
}

static int confirm(Cli *cli, GError **error)
{
    return decide(cli, true, false, error);
}

static int adjust(Cli *cli, GError **error)
{
    /* With a space before it, a negative number is not taken for an option. */
    for (char **word = cli->argv; *word; word++)
        if (**word == '-' && g_ascii_isdigit((*word)[1])) {
            g_autofree char *number = *word;
            *word = g_strconcat(" ", number, NULL);
        }
    return decide(cli, false, true, error);
}

const Command command_override = {
    "override",
    "RUN STUDENT EXERCISE SCORE",
    "Set one mark by hand; it holds wherever the same work is graded again (staff)\n"
    "The SCORE \"none\" withdraws an override or a confirmation.",
    "  spinctl override 8 s001 response 0.5 --reason 'the sheet could be read this way'\n",
    override,
};

const Command command_confirm = {
    "confirm",
    "RUN STUDENT EXERCISE",
    "Accept the proposed score of a mark that is held (staff)",
    "  spinctl confirm 8 s001 lock\n",
    confirm,
};

const Command command_adjust = {
    "adjust",
    "RUN STUDENT POINTS",
    "Add a bonus to a student's total, or take points off it (staff)\n"
    "It replaces an earlier adjustment, and the POINTS \"none\" withdraw that.",
    "  spinctl adjust 8 s001 1.5 --reason 'found a flaw in the sheet'\n"
    "  spinctl adjust 8 s002 -2 --reason 'no report'\n",
    adjust,
};
