/* spinctl report */
#include "commands/report.h"

#include "commands/outcome.h"
#include "report/junit.h"
#include "report_formats.h"
#include "terminal.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static bool deliver(const GString *report, const char *path, GError **error)
{
    if (!path) {
        fwrite(report->str, 1, report->len, stdout);
        return true;
    }
    g_autoptr(GBytes) content = g_bytes_new_static(report->str, report->len);
    return file_write(path, content, error);
}

static bool write_report(RunView *view, const char *student, const ReportFormat *format,
                         const char *path, GError **error)
{
    g_autoptr(GString) text = report_make(view, student, format, error);
    return text && deliver(text, path, error);
}

bool report_write(Client *client, gint64 run, const char *path, GError **error)
{
    g_autoptr(cJSON) name = cJSON_CreateNumber(run);
    const ReportFormat *format = report_format(NULL, path, error);
    g_autoptr(RunView) view = format ? run_view_open(client, name, error) : NULL;
    return view && write_report(view, NULL, format, path, error);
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
    const ReportFormat *format = report_format(NULL, path, error);
    if (!format)
        return false;
    if (g_str_equal(format->name, "json") && is_other_json(path))
        return fault(error, FAULT_INPUT, "%s is no report, so it is not overwritten", path);
    g_autoptr(GString) text =
        g_str_equal(format->name, "junit") ? junit_no_run(why) : g_string_new(NULL);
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
    const ReportFormat *format = report_format(!name && cli->json ? "json" : name, path, error);
    g_autoptr(RunView) view = format ? outcome_open(cli, cli->args[0], error) : NULL;
    if (!view || !write_report(view, student, format, path, error))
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
