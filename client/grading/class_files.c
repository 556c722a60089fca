#include "grading/class_files.h"

#include "gradebook/gradebook.h"
#include "grading/student_text.h"
#include "report/html/document.h"
#include "report/html/pages.h"

GString *class_files_sheet(const Sheet *sheet, cJSON *book, GPtrArray *notes)
{
    json_each (student, json_get(book, "students")) {
        g_auto(Page) page = page_for_file();
        student_text_summary(&page, student);
        json_set_text(student, "feedback", page.text->str);
    }
    return sheet_fill(sheet, book, notes);
}

bool class_files_feedback(const RunView *view, FolderWriter *write, void *data, GError **error)
{
    g_autoptr(cJSON) book = gradebook_load(view, NULL, BOOK_DISCLOSED, error);
    json_each (student, json_get(book, "students")) {
        g_auto(Page) page = page_for_file();
        student_text(&page, book, student);
        g_autoptr(cJSON) shown = pages_feedback(book, student);
        g_autoptr(GString) html = document_html(shown);
        g_autofree char *text_name = g_strconcat(json_text(student, "student"), ".txt", NULL);
        g_autofree char *html_name = g_strconcat(json_text(student, "student"), ".html", NULL);
        g_autoptr(Files) files = files_new();
        files_put_text(files, text_name, page.text->str);
        files_put_text(files, html_name, html->str);
        if (!write(data, "", files, error))
            return false;
    }
    return book;
}
