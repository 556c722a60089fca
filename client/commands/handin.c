/* spinctl handin, spinctl feedback */
#include "class/work_fill.h"
#include "commands/outcome.h"
#include "grading/handin_files.h"
#include "grading/rubric_files.h"
#include "grading/student_text.h"
#include "interrupt.h"
#include "report/html/pages.h"
#include "report/run_json.h"
#include "spind/json_file.h"

#define MOST_FILES_NAMED 20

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
                                      : !exercise->manual && !json_flag(exercise->task, "open");
    g_autofree char *name = g_strconcat(exercise->name, " (public)", NULL);
    if (answer->bundle && has_public)
        submission_add(submission, name, answer->bundle->spec, answer->bundle->files);
}

static void describe_answer(const Answer *answer, const HandinFiles *handin, cJSON *contents)
{
    const char *name = answer->exercise->name;
    const cJSON *unread = json_get(handin->problems, name);
    if (unread || !answer->bundle) {
        cJSON *problem = unread ? cJSON_Duplicate(unread, true) : answer_describe(answer);
        json_set_text(problem, "task", name);
        cJSON_AddItemToArray(json_get(contents, "problems"), problem);
    }
    if (!answer->bundle || !answer->file)
        return;
    cJSON *counted = json_append_object(json_get(contents, "answers"));
    json_set_text(counted, "task", name);
    json_set_text(counted, "file", answer->file);
    json_set_flag(counted, "earlier", !files_get(handin->fresh, answer->file));
}

/* Fills `contents` with the "answers" and "other_files" that now count, the "problems" of the
 * exercises that have no usable answer, and the files that were "left_out". */
static bool submit_files(Submission *submission, const Rubric *rubric, const HandinFiles *handin,
                         cJSON *contents, GError **error)
{
    g_autoptr(Work) work = work_of_files(handin->files);
    g_autoptr(Files) taken = files_new();
    g_autoptr(GPtrArray) answers = answers_find(rubric, work, "public", taken);
    json_set_array(contents, "answers");
    const cJSON *problems = json_set_array(contents, "problems");
    for (guint i = 0; i < answers->len; i++) {
        submit_checks(submission, answers->pdata[i], work);
        describe_answer(answers->pdata[i], handin, contents);
    }
    cJSON *others = json_set_array(contents, "other_files");
    files_each (file, handin->files)
        if (!files_get(taken, file_path(file)))
            json_append_text(others, file_path(file));
    json_set_copy(contents, "left_out", handin->left_out);
    return (g_tree_nnodes(taken) && g_tree_nnodes(handin->fresh)) ||
           fault(error, FAULT_INPUT, "nothing was handed in, since no file answers an exercise: %s",
                 json_text_or_empty(json_first(problems), "detail"));
}

static Files *fetch_earlier(Cli *cli, Submission *submission, GError **error)
{
    g_autoptr(Message) request = assignment_request("last-handin", cli->args[0]);
    g_autoptr(Message) reply = client_call(cli_client(cli), request, error);
    if (!reply)
        return NULL;
    json_set_copy(submission_head(submission), "base", json_get(reply->head, "base"));
    return message_files(reply, json_get(reply->head, "files"), error);
}

typedef struct {
    gboolean dry_run, afresh;
    char *code_page;
} HandinOptions;

static Submission *prepare(Cli *cli, const HandinOptions *options, cJSON *contents, GError **error)
{
    const char *name = cli->args[0];
    Intake intake = {options->code_page, .keeps_documents = true};
    g_autoptr(Rubric) rubric =
        intake_check(&intake, error) ? rubric_fetch_public(cli_client(cli), name, error) : NULL;
    g_autoptr(Work) work =
        rubric ? work_open((const char *const *)cli->args + 1, &intake, error) : NULL;
    g_autoptr(Submission) submission = submission_new(options->dry_run ? "submit" : "handin");
    g_autoptr(Files) earlier = !work             ? NULL
                               : options->afresh ? files_new()
                                                 : fetch_earlier(cli, submission, error);
    if (!earlier)
        return NULL;
    g_auto(HandinFiles) handin = handin_files_merge(rubric, work, earlier);
    g_autofree char *label =
        g_strconcat(options->dry_run ? "trial " : "", "hand-in for ", name, NULL);
    json_set_text(submission_head(submission), "name", name);
    json_set_text(submission_head(submission), "label", label);
    g_autoptr(Files) none = files_new();
    rubric_submit_files(submission, "(hand-in)", options->dry_run ? none : handin.files);
    return submit_files(submission, rubric, &handin, contents, error) ? g_steal_pointer(&submission)
                                                                      : NULL;
}

static void print_contents(Page *page, const cJSON *contents)
{
    json_each (answer, json_get(contents, "answers"))
        page_line(page, PLAIN, "%s: %s%s", json_text(answer, "task"), json_text(answer, "file"),
                  json_flag(answer, "earlier") ? ", kept from the last hand-in" : "");
    json_each (problem, json_get(contents, "problems"))
        page_line(page, YELLOW, "%s: %s: %s", json_text(problem, "task"),
                  json_text(problem, "problem"), json_text(problem, "detail"));
    int count = 0;
    json_each (path, json_get(contents, "other_files"))
        if (count++ < MOST_FILES_NAMED)
            page_line(page, PLAIN, "also kept: %s", path->valuestring);
    if (count > MOST_FILES_NAMED)
        page_line(page, PLAIN, "also kept: %d more files", count - MOST_FILES_NAMED);
    count = 0;
    json_each (file, json_get(contents, "left_out"))
        if (count++ < MOST_FILES_NAMED)
            page_line(page, YELLOW, "not kept: %s: %s", json_text(file, "file"),
                      json_text(file, "detail"));
    if (count > MOST_FILES_NAMED)
        page_line(page, YELLOW, "not kept: %d more files", count - MOST_FILES_NAMED);
}

static void print_receipt(const char *assignment, const cJSON *receipt, const cJSON *contents)
{
    g_auto(Page) page = page_for_stdout();
    page_add(&page, BOLD, "%s: ", assignment);
    if (receipt)
        student_text_receipt(&page, receipt);
    else
        page_line(&page, YELLOW, "a dry run; nothing is handed in");
    print_contents(&page, contents);
    page_end_line(&page);
    page_print(&page);
}

static int hand_in(Cli *cli, GError **error)
{
    HandinOptions options = {0};
    g_autofree char *code_page = NULL;
    const GOptionEntry entries[] = {
        {"dry-run", 'n', 0, G_OPTION_ARG_NONE, &options.dry_run,
         "Run the tests, but hand nothing in", NULL},
        {"afresh", 0, 0, G_OPTION_ARG_NONE, &options.afresh, "Keep nothing of the last hand-in",
         NULL},
        CODE_PAGE_OPTION(&code_page),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 2, CLI_ANY_NUMBER, error))
        return EXIT_TROUBLE;
    options.code_page = code_page;
    g_autoptr(cJSON) contents = cJSON_CreateObject();
    g_autoptr(Submission) submission = prepare(cli, &options, contents, error);
    g_autoptr(Message) reply =
        submission ? submission_send(submission, cli_client(cli), error) : NULL;
    if (!reply)
        return EXIT_TROUBLE;
    const cJSON *receipt = json_get(reply->head, "receipt");
    if (!cli->json)
        print_receipt(cli->args[0], receipt, contents);

    interrupt_catch();
    g_autoptr(RunView) view = run_view_open(cli_client(cli), json_get(reply->head, "run"), error);
    if (!view || !follow_run(view, FOLLOW_ONLY, error))
        return EXIT_TROUBLE;
    if (!cli->json)
        return outcome_print(cli, view, error) ? EXIT_SUCCESS : EXIT_TROUBLE;
    g_autoptr(cJSON) json = run_view_load(view, error) ? run_json(view, false) : NULL;
    if (json) {
        json_set_copy(json, "receipt", receipt);
        json_each (field, contents)
            json_set_copy(json, field->string, field);
        cli_print_json(cli, json);
    }
    return EXIT_SUCCESS;
}

static int feedback(Cli *cli, GError **error)
{
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &path, "Also write it as a page, with diagrams",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 1, 1, error))
        return EXIT_TROUBLE;
    g_autoptr(Message) request = assignment_request("feedback", cli->args[0]);
    g_autoptr(Message) reply = client_call(cli_client(cli), request, error);
    if (!reply)
        return EXIT_TROUBLE;
    const cJSON *book = json_get(reply->head, "gradebook");
    const cJSON *student = json_first(json_get(book, "students"));
    if (!cli_print_json(cli, book)) {
        g_auto(Page) page = page_for_stdout();
        student_text(&page, book, student);
        page_print(&page);
    }
    g_autoptr(GString) html = path ? pages_feedback(book, student) : NULL;
    g_autoptr(GBytes) content = html ? g_bytes_new_static(html->str, html->len) : NULL;
    return !content || file_write(path, content, error) ? EXIT_SUCCESS : EXIT_TROUBLE;
}

const Command command_handin = {
    "handin",
    "NAME PATH...",
    "Hand in work for an assignment, and run its public tests and your own\n"
    "Your earlier answers to the other exercises stay. Exit status: 0 once it has a receipt.",
    "  spinctl handin lab1 .\n"
    "  spinctl handin lab1 lock.pml --dry-run\n",
    hand_in,
};

const Command command_feedback = {
    "feedback",
    "NAME",
    "Print your marks for an assignment, once they are released",
    "  spinctl feedback lab1\n"
    "  spinctl feedback lab1 --html lab1.html\n",
    feedback,
};
