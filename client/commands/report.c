/* spinctl report */
#include "commands/report.h"

#include "class/marks_csv.h"
#include "commands/outcome.h"
#include "gradebook/gradebook.h"
#include "grading/class_text.h"
#include "grading/student_text.h"
#include "report/html/pages.h"
#include "report/junit.h"
#include "report/run_csv.h"
#include "report/run_json.h"
#include "report/run_text.h"
#include "report/stage_times.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    RunView *view;
    cJSON *book;         /* NULL unless the run is graded */
    const char *student; /* if set, the only one in the book */
} Subject;

typedef struct {
    const char *name, *extensions[3];
    ResultFilter *needs_evidence; /* NULL: every result */
    GString *(*make)(const Subject *subject, GError **error);
} Format;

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

static GString *make_html(const Subject *subject, GError **error)
{
    if (!subject->book)
        return pages_run(subject->view, error);
    if (!subject->student)
        return pages_class(subject->view, subject->book, error);
    return pages_feedback(subject->book, only_student(subject));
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

static const Format FORMATS[] = {
    {"text", {".txt"}, NULL, make_text},
    {"html", {".html", ".htm"}, NULL, make_html},
    {"junit", {".xml"}, did_not_pass, make_junit},
    {"csv", {".csv"}, run_view_may_have_remarks, make_csv},
    {"json", {".json"}, NULL, make_json},
};

static bool fits_file(const Format *format, const char *path)
{
    for (const char *const *extension = format->extensions; *extension; extension++)
        if (path_has_extension(path, *extension))
            return true;
    return false;
}

static const Format *choose_format(const char *name, const char *path, GError **error)
{
    if (!name && !path)
        return &FORMATS[0];
    for (const Format *format = FORMATS; format < FORMATS + G_N_ELEMENTS(FORMATS); format++)
        if (name ? g_ascii_strcasecmp(name, format->name) == 0 : fits_file(format, path))
            return format;
    fault(error, FAULT_INPUT, "\"%s\" names no format; %s", name ? name : path,
          name ? "give text, html, junit, csv or json"
               : "end it in .txt, .html, .xml, .csv or .json");
    return NULL;
}

static bool load(Subject *subject, const Format *format, GError **error)
{
    RunView *view = subject->view;
    if (gradebook_is_graded(view)) {
        BookDepth depth = subject->student            ? BOOK_DISCLOSED
                          : format->make == make_html ? BOOK_EXPLAINED
                                                      : BOOK_PLAIN;
        subject->book = gradebook_load(view, subject->student, depth, error);
        return subject->book != NULL;
    }
    if (subject->student)
        return fault(error, FAULT_INPUT,
                     "--student needs a graded class, and run %" G_GINT64_FORMAT " is not one",
                     view->id);
    return run_view_load(view, error) &&
           run_view_load_evidence(view, format->needs_evidence, error) &&
           stage_times_load(view, error);
}

static bool deliver(const GString *report, const char *path, GError **error)
{
    if (!path) {
        fwrite(report->str, 1, report->len, stdout);
        return true;
    }
    g_autoptr(GBytes) content = g_bytes_new_static(report->str, report->len);
    return file_write(path, content, error);
}

static bool write_report(Subject *subject, const Format *format, const char *path, GError **error)
{
    g_autoptr(GString) text = load(subject, format, error) ? format->make(subject, error) : NULL;
    g_clear_pointer(&subject->book, cJSON_Delete);
    return text && deliver(text, path, error);
}

bool report_write(Client *client, gint64 run, const char *path, GError **error)
{
    g_autoptr(cJSON) name = cJSON_CreateNumber(run);
    const Format *format = choose_format(NULL, path, error);
    g_autoptr(RunView) view = format ? run_view_open(client, name, error) : NULL;
    return view && write_report(&(Subject){.view = view}, format, path, error);
}

/* A task is JSON too. */
static bool is_other_json(const char *path)
{
    g_autoptr(GBytes) old = file_read(path, NULL);
    return old && g_bytes_get_size(old) > 0 &&
           !g_str_has_prefix(g_bytes_get_data(old, NULL), "{\"run\":");
}

bool report_withdraw(const char *path, const char *why, GError **error)
{
    const Format *format = choose_format(NULL, path, error);
    if (!format)
        return false;
    if (format->make == make_json && is_other_json(path))
        return fault(error, FAULT_INPUT, "%s is no report, so it is not overwritten", path);
    g_autoptr(GString) text = format->make == make_junit ? junit_no_run(why) : g_string_new(NULL);
    if (!deliver(text, path, error))
        return false;
    return text->len > 0 || unlink(path) == 0 ||
           fault(error, FAULT_INPUT, "cannot remove %s: %s", path, g_strerror(errno));
}

static int report(Cli *cli, GError **error)
{
    g_autofree char *name = NULL, *output = NULL, *student = NULL;
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &name,
         "text, html, junit or csv (default: by FILE's extension, else text)", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write to this file", "FILE"},
        {"student", 0, 0, G_OPTION_ARG_STRING, &student, "Only this student of a graded class",
         "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, options, 1, 1, error))
        return EXIT_TROUBLE;
    const char *path = g_strcmp0(output, "-") == 0 ? NULL : output;
    const Format *format = choose_format(!name && cli->json ? "json" : name, path, error);
    g_autoptr(RunView) view = format ? outcome_open(cli, cli->args[0], error) : NULL;
    if (!view || !write_report(&(Subject){view, .student = student}, format, path, error))
        return EXIT_TROUBLE;
    if (!run_view_has_ended(view))
        terminal_complain("run %" G_GINT64_FORMAT " has not finished, so the report is incomplete",
                          view->id);
    return EXIT_SUCCESS;
}

const Command command_report = {
    "report",
    "RUN",
    "Write a report on a run or a graded class: text, HTML, JUnit XML or CSV\n"
    "The HTML is one file that works offline, with timing diagrams and sequence charts.",
    "  spinctl report last -o report.html\n"
    "  spinctl report 7 --format junit -o results.xml\n"
    "  spinctl report 8 --student s001 -o s001.html\n",
    report,
};
