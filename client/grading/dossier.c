#include "grading/dossier.h"

#include "gradebook/gradebook.h"
#include "grading/class_text.h"
#include "grading/student_text.h"
#include "report/run_json.h"
#include "report/run_text.h"

static bool keep_only(cJSON *list, const char *task)
{
    for (cJSON *item = json_first(list), *next; item; item = next) {
        next = item->next;
        if (!json_is(item, "task", task))
            cJSON_Delete(cJSON_DetachItemViaPointer(list, item));
    }
    return json_first(list);
}

static bool add_files(RunView *view, cJSON *mark, GError **error)
{
    g_autoptr(cJSON) task = cJSON_CreateObject();
    json_set_copy(task, "id", json_get(mark, "task_id"));
    g_autoptr(Files) files = run_view_files(view, task, error);
    if (!files)
        return false;
    cJSON *texts = json_set_object(mark, "files");
    files_each (file, files)
        json_set_text(texts, file_path(file), g_bytes_get_data(file_content(file), NULL));
    return true;
}

static bool add_result(const RunView *run, const char *student, const cJSON *mark, cJSON *test,
                       GError **error)
{
    g_autofree char *name =
        g_strjoin("/", student, json_text(mark, "task"), json_text(test, "test"), NULL);
    g_autoptr(RunView) view = run_view_open(run->client, json_get(run->summary, "run"), error);
    if (!view || !run_view_load_one(view, name, error) ||
        !run_view_load_evidence(view, NULL, error))
        return false;
    json_set(test, "result", run_json_result(view, json_first(view->results), true));
    return true;
}

static bool add_evidence(RunView *view, const cJSON *student, GError **error)
{
    json_each (mark, json_get(student, "exercises")) {
        if (json_get(mark, "task_id") && !add_files(view, mark, error))
            return false;
        json_each (test, json_get(mark, "tests"))
            if (json_text(test, "status") &&
                !add_result(view, json_text(student, "student"), mark, test, error))
                return false;
    }
    return true;
}

static void print_terms(Page *page, const cJSON *exercise, const cJSON *mark)
{
    if (json_text(exercise, "formula"))
        page_line(page, CYAN, "  reference: %s", json_text(exercise, "formula"));
    page_add(page, PLAIN, "  rubric: points %g", json_number(exercise, "points", 0));
    if (json_is(exercise, "kind", "formula"))
        page_add(page, PLAIN, ", partial %g", json_number(exercise, "partial", 0));
    if (json_get(json_get(mark, "own_tests"), "score"))
        page_add(page, PLAIN, ", test_points %g, of which the tests earn %g",
                 json_number(exercise, "test_points", 0),
                 json_number(json_get(mark, "own_tests"), "score", 0));
    page_end_line(page);
    if (json_text(mark, "file"))
        page_line(page, PLAIN, "  file: %s", json_text(mark, "file"));
}

static void print_files(Page *page, const cJSON *files)
{
    json_each (file, files) {
        page_end_line(page);
        page_line(page, BOLD, "  %s", file->string);
        g_auto(GStrv) lines = g_strsplit(file->valuestring, "\n", -1);
        for (char **line = lines; *line && (**line || line[1]); line++) {
            page_add(page, DIM, "  %4d ", (int)(line - lines) + 1);
            page_line(page, PLAIN, "%s", g_strdelimit(*line, "\t\r", ' '));
        }
    }
}

static void print_text(const cJSON *book, const cJSON *student, bool with_files)
{
    g_auto(Page) page = page_for_stdout();
    student_text_heading(&page, student);
    const cJSON *exercise = json_first(json_get(book, "exercises"));
    json_each (mark, json_get(student, "exercises")) {
        student_text_mark(&page, exercise, mark);
        print_terms(&page, exercise, mark);
        json_each (test, json_get(mark, "tests"))
            if (json_get(json_get(json_get(test, "result"), "evidence"), "counterexample")) {
                page_end_line(&page);
                run_text_detailed(&page, json_get(test, "result"), true);
            }
        if (with_files)
            print_files(&page, json_get(mark, "files"));
        exercise = exercise->next;
    }
    class_text_changes(&page, book);
    page_print(&page);
}

bool dossier_print(Cli *cli, RunView *view, const char *student, const char *task, GError **error)
{
    g_autoptr(cJSON) book = gradebook_load(view, student, BOOK_PLAIN, error);
    if (!book)
        return false;
    const cJSON *record = json_first(json_get(book, "students"));
    if (task) {
        keep_only(json_get(book, "changes"), task);
        keep_only(json_get(record, "exercises"), task);
        if (!keep_only(json_get(book, "exercises"), task))
            return fault(error, FAULT_INPUT, "the run has no exercise \"%s\"", task);
    }
    if (!add_evidence(view, record, error))
        return false;
    if (!cli_print_json(cli, book))
        print_text(book, record, task != NULL);
    return true;
}
