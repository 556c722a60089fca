#include "report_formats.h"

#include "class/marks_csv.h"
#include "gradebook/gradebook.h"
#include "grading/class_text.h"
#include "grading/student_text.h"
#include "report/html/document.h"
#include "report/html/pages.h"
#include "report/junit.h"
#include "report/run_csv.h"
#include "report/run_json.h"
#include "report/run_text.h"
#include "report/stage_times.h"
#include "spind/fault.h"

typedef struct Subject {
    RunView *view;
    cJSON *book;         /* NULL unless the run is graded */
    const char *student; /* if set, the only one in the book */
} Subject;

static const cJSON *only_student(const Subject *subject)
{
    return json_first(json_get(subject->book, "students"));
}

static GString *make_text(const Subject *subject, G_GNUC_UNUSED GError **error)
{
    Page page = page_for_file();
    if (subject->student)
        student_text(&page, subject->book, only_student(subject));
    else if (subject->book)
        class_text(&page, subject->book, true);
    else
        run_text(&page, subject->view, TEXT_FULL);
    return page.text;
}

static cJSON *page_of(const Subject *subject, GError **error)
{
    if (!subject->book)
        return pages_run(subject->view, error);
    if (!subject->student)
        return pages_class(subject->view, subject->book, error);
    return pages_feedback(subject->book, only_student(subject));
}

static GString *make_html(const Subject *subject, GError **error)
{
    g_autoptr(cJSON) data = page_of(subject, error);
    return data ? document_html(data) : NULL;
}

static GString *make_page_data(const Subject *subject, GError **error)
{
    g_autoptr(cJSON) data = page_of(subject, error);
    g_autofree char *text = json_print(data);
    return data ? g_string_new(text) : NULL;
}

static GString *make_junit(const Subject *subject, G_GNUC_UNUSED GError **error)
{
    return subject->book ? junit_class(subject->view, subject->book) : junit_run(subject->view);
}

static GString *make_csv(const Subject *subject, G_GNUC_UNUSED GError **error)
{
    return subject->book ? marks_csv(subject->book) : run_csv(subject->view);
}

static GString *make_json(const Subject *subject, G_GNUC_UNUSED GError **error)
{
    g_autoptr(cJSON) run = subject->book ? NULL : run_json(subject->view, true);
    g_autofree char *text = json_print(run ? run : subject->book);
    return g_string_append_c(g_string_new(text), '\n');
}

static bool did_not_pass(G_GNUC_UNUSED const RunView *view, const cJSON *result)
{
    return !json_is(result, "status", "PASS");
}

static const ReportFormat FORMATS[] = {
    {"text", {".txt"}, NULL, make_text},
    {"html", {".html", ".htm"}, NULL, make_html},
    {"junit", {".xml"}, did_not_pass, make_junit},
    {"csv", {".csv"}, run_view_may_have_remarks, make_csv},
    {"json", {".json"}, NULL, make_json},
};

static bool fits_file(const ReportFormat *format, const char *path)
{
    for (const char *const *extension = format->extensions; *extension; extension++)
        if (path_has_extension(path, *extension))
            return true;
    return false;
}

const ReportFormat *report_format(const char *name, const char *path, GError **error)
{
    if (!name && !path)
        return &FORMATS[0];
    for (const ReportFormat *format = FORMATS; format < FORMATS + G_N_ELEMENTS(FORMATS); format++)
        if (name ? g_ascii_strcasecmp(name, format->name) == 0 : fits_file(format, path))
            return format;
    fault(error, FAULT_INPUT, "\"%s\" names no format; %s", name ? name : path,
          name ? "give text, html, junit, csv or json"
               : "end it in .txt, .html, .xml, .csv or .json");
    return NULL;
}

static bool load(Subject *subject, const ReportFormat *format, GError **error)
{
    RunView *view = subject->view;
    bool is_page = format->make == make_html || format->make == make_page_data;
    if (gradebook_is_graded(view)) {
        BookDepth depth = subject->student ? BOOK_DISCLOSED : is_page ? BOOK_EXPLAINED : BOOK_PLAIN;
        subject->book = gradebook_load(view, subject->student, depth, error);
        return subject->book != NULL;
    }
    if (subject->student)
        return fault(error, FAULT_INPUT,
                     "--student needs a graded class, and run %" G_GINT64_FORMAT " is not one",
                     view->id);
    return run_view_load(view, error) &&
           run_view_load_evidence(view, format->needs_evidence, error) &&
           (is_page || stage_times_load(view, error));
}

GString *report_make(RunView *view, const char *student, const ReportFormat *format, GError **error)
{
    Subject subject = {view, .student = student};
    GString *text = load(&subject, format, error) ? format->make(&subject, error) : NULL;
    cJSON_Delete(subject.book);
    return text;
}

GString *report_page_data(RunView *view, const char *student, GError **error)
{
    return report_make(view, student, &(ReportFormat){.make = make_page_data}, error);
}
