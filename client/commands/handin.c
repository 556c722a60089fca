/* spinctl handin, spinctl feedback */
#include "grading/handin.h"
#include "class/unpacker.h"
#include "commands/outcome.h"
#include "grading/rubric_files.h"
#include "grading/student_text.h"
#include "interrupt.h"
#include "report/html/document.h"
#include "report/html/pages.h"
#include "report/run_json.h"

#define MOST_FILES_NAMED 20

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
    g_autoptr(Submission) submission =
        handin_prepare(cli_client(cli), cli->args[0], (const char *const *)cli->args + 1, &options,
                       contents, error);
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
    g_autoptr(cJSON) data = pages_feedback(book, student);
    g_autoptr(GString) html = path ? document_html(data) : NULL;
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
