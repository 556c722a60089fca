#include "report/feedback.h"

#include "report/html/pages.h"

bool feedback_write(RunView *view, const cJSON *book, const char *folder, GError **error)
{
    g_autoptr(Feedback) feedback = feedback_open(view, book, error);
    if (!feedback)
        return false;
    json_each (student, json_get(book, "students")) {
        /* Escaping, unlike replacing, cannot give two students the same file. */
        g_autofree char *name = g_uri_escape_string(json_text(student, "student"), " ,'()@+", true);
        g_autofree char *path = g_strconcat(name, ".html", NULL);
        g_autoptr(GString) page = feedback_page(feedback, student);
        g_autoptr(Files) files = files_new();
        files_put_text(files, path, page->str);
        if (!files_write(files, folder, error))
            return false;
    }
    return true;
}
