/* spinctl handin, spinctl feedback */
#include "commands/outcome.h"
#include "grading/answers.h"
#include "grading/assignments.h"
#include "grading/student_text.h"
#include "interrupt.h"
#include "report/run_json.h"
#include "spind/json_file.h"

/* Where the public tests run, they tell of a broken file, and a file needs no tests of its own. */
static bool wants_own_run(const Answer *answer, const Bundle *own)
{
    GBytes *content = files_get(own->files, json_text(own->spec, "entry"));
    g_autoptr(cJSON) task = content ? json_file_parse(content, "", NULL) : NULL;
    return json_flag(answer->exercise->task, "open") || json_first(json_get(task, "tests"));
}

static void submit_checks(Submission *submission, const Answer *answer, Work *work)
{
    const Exercise *exercise = answer->exercise;
    g_autoptr(Bundle) own =
        answer->task_file ? bundle_gather(answer->task_file, work_read, work) : NULL;
    if (own && wants_own_run(answer, own))
        submission_add(submission, exercise->name, own->spec, own->files);
    bool has_public = exercise->model ? json_first(json_get(exercise->task, "tests")) != NULL
                                      : !json_flag(exercise->task, "open");
    g_autofree char *name = g_strconcat(exercise->name, " (public)", NULL);
    if (answer->bundle && has_public)
        submission_add(submission, name, answer->bundle->spec, answer->bundle->files);
}

/* Appends to `problems` each exercise that has no usable answer. */
static Submission *prepare(Cli *cli, cJSON *problems, GError **error)
{
    g_autoptr(Rubric) rubric =
        assignments_rubric(cli_client(cli), "assignment", cli->args[0], error);
    g_autoptr(Work) work = rubric ? work_open((const char *const *)cli->args + 1, error) : NULL;
    if (!work)
        return NULL;
    g_autoptr(Files) taken = files_new();
    g_autoptr(GPtrArray) answers = answers_find(rubric, work, "public", taken);
    if (!g_tree_nnodes(taken)) {
        const Answer *first = answers->len ? answers->pdata[0] : NULL;
        fault(error, FAULT_INPUT, "nothing was handed in, since no file answers an exercise: %s",
              json_text_or_empty(first ? first->source : NULL, "detail"));
        return NULL;
    }
    Submission *submission = submission_new("handin");
    g_autofree char *label = g_strconcat("hand-in for ", cli->args[0], NULL);
    json_set_text(submission_head(submission), "name", cli->args[0]);
    json_set_text(submission_head(submission), "label", label);
    rubric_submit_files(submission, "(hand-in)", taken);
    for (guint i = 0; i < answers->len; i++) {
        const Answer *answer = answers->pdata[i];
        submit_checks(submission, answer, work);
        if (!answer->bundle) {
            cJSON *problem = cJSON_Duplicate(answer->source, true);
            json_set_text(problem, "task", answer->exercise->name);
            cJSON_AddItemToArray(problems, problem);
        }
    }
    return submission;
}

static void print_receipt(const cJSON *receipt, const cJSON *problems)
{
    g_auto(Page) page = page_for_stdout();
    page_add(&page, BOLD, "%s: ", json_text(receipt, "assignment"));
    student_text_receipt(&page, receipt);
    json_each (problem, problems)
        page_line(&page, YELLOW, "%s: %s: %s", json_text(problem, "task"),
                  json_text(problem, "problem"), json_text(problem, "detail"));
    if (json_first(problems))
        page_line(&page, PLAIN, "A hand-in replaces the one before it as a whole.");
    page_end_line(&page);
    page_print(&page);
}

static int hand_in(Cli *cli, GError **error)
{
    g_autoptr(cJSON) problems = cJSON_CreateArray();
    g_autoptr(Submission) submission =
        cli_parse(cli, NULL, 2, CLI_ANY_NUMBER, error) ? prepare(cli, problems, error) : NULL;
    g_autoptr(Message) reply =
        submission ? submission_send(submission, cli_client(cli), error) : NULL;
    if (!reply)
        return EXIT_TROUBLE;
    const cJSON *receipt = json_get(reply->head, "receipt");
    if (!cli->json)
        print_receipt(receipt, problems);
    interrupt_catch();
    g_autoptr(RunView) view = run_view_open(cli_client(cli), json_get(reply->head, "run"), error);
    if (!view || !follow_run(view, FOLLOW_ONLY, error))
        return EXIT_TROUBLE;
    if (!cli->json)
        return outcome_print(cli, view, error) ? EXIT_SUCCESS : EXIT_TROUBLE;
    g_autoptr(cJSON) json = run_view_load(view, error) ? run_json(view, false) : NULL;
    if (json) {
        json_set_copy(json, "receipt", receipt);
        json_set_copy(json, "problems", problems);
        cli_print_json(cli, json);
    }
    return EXIT_SUCCESS;
}

static int feedback(Cli *cli, GError **error)
{
    g_autoptr(Message) reply =
        cli_parse(cli, NULL, 1, 1, error)
            ? assignments_call(cli_client(cli), "feedback", cli->args[0], error)
            : NULL;
    const cJSON *book = reply ? json_get(reply->head, "gradebook") : NULL;
    if (book && !cli_print_json(cli, book)) {
        g_auto(Page) page = page_for_stdout();
        student_text(&page, book, json_first(json_get(book, "students")));
        page_print(&page);
    }
    return EXIT_SUCCESS;
}

const Command command_handin = {
    "handin",
    "NAME PATH...",
    "Hand in work for an assignment, and run its public tests and your own\n"
    "The last hand-in on time counts, as a whole. Exit status: 0 once it has a receipt.",
    "  spinctl handin lab1 .\n",
    hand_in,
};

const Command command_feedback = {
    "feedback",
    "NAME",
    "Print your marks for an assignment, once they are released",
    "  spinctl feedback lab1\n",
    feedback,
};
