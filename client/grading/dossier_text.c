#include "grading/dossier_text.h"

#include "gradebook/gradebook.h"
#include "grading/class_text.h"
#include "grading/dossier.h"
#include "grading/student_text.h"
#include "report/run_text.h"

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
    g_autoptr(cJSON) book = dossier_load(view, student, task, error);
    if (book && !cli_print_json(cli, book))
        print_text(book, json_first(json_get(book, "students")), task != NULL);
    return book;
}
