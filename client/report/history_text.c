#include "report/history_text.h"

#include "moment.h"
#include "report/run_text.h"

#define GAP 2
#define TIME_COLUMNS 16

typedef struct {
    int run, user;
} Widths;

static Widths add_heading(Page *page, const cJSON *rows)
{
    Widths widths = {sizeof "RUN" - 1, sizeof "USER" - 1};
    json_each (row, rows) {
        widths.run = MAX(widths.run, g_snprintf(NULL, 0, "%.0f", json_number(row, "run", 0)));
        widths.user = MAX(widths.user, terminal_columns(json_text_or_empty(row, "user")));
    }
    page_add(page, BOLD, "%*s  %-*s%-*s", widths.run, "RUN", TIME_COLUMNS + GAP, "SUBMITTED",
             widths.user + GAP, "USER");
    return widths;
}

static void add_run_and_user(Page *page, Widths widths, const cJSON *row)
{
    g_autofree char *time = moment_display(json_text_or_empty(row, "created_at"));
    page_add(page, PLAIN, "%*.0f  ", widths.run, json_number(row, "run", 0));
    page_add_cell(page, DIM, time, TIME_COLUMNS + GAP);
    page_add_cell(page, PLAIN, json_text_or_empty(row, "user"), widths.user + GAP);
}

static void add_count(Page *page, const cJSON *run, const char *key, const char *status)
{
    double count = json_number(json_get(run, "counts"), key, 0);
    page_add(page, count ? run_text_status_style(status) : DIM, "%6.0f ", count);
}

void history_text_runs(Page *page, const cJSON *runs)
{
    Widths widths = add_heading(page, runs);
    page_line(page, BOLD, "%-9s%6s %6s %6s  LABEL", "STATE", "PASS", "FAIL", "ERROR");
    json_each (run, runs) {
        add_run_and_user(page, widths, run);
        page_add(page, PLAIN, "%-9s", json_text_or_empty(run, "state"));
        add_count(page, run, "pass", "PASS");
        add_count(page, run, "fail", "FAIL");
        add_count(page, run, "error", "ERROR");
        page_line(page, PLAIN, " %s", json_text_or_empty(run, "label"));
    }
}

void history_text_results(Page *page, const cJSON *results)
{
    Widths widths = add_heading(page, results);
    page_line(page, BOLD, "STATUS  TASK/TEST");
    json_each (result, results) {
        const char *status = json_text_or_empty(result, "status");
        g_autofree char *name = run_view_name_of(result);
        add_run_and_user(page, widths, result);
        page_add(page, run_text_status_style(status), "%-8s", status);
        page_add(page, PLAIN, "%s", name);
        if (!json_is(result, "status", "PASS") && json_text(result, "kind"))
            page_add(page, DIM, "  (%s)", json_text(result, "kind"));
        page_end_line(page);
    }
}
