#include "report/text/chart_text.h"

#include "report/text/steps_text.h"

#include <stdio.h>
#include <string.h>

#define MOST_LANES 24
#define NARROWEST_LANE 4
#define ROOM_FOR_MESSAGE 20

typedef struct {
    Page *page;
    const Steps *steps;
    const char *indent;
    const cJSON *lanes[MOST_LANES]; /* a step of each process that talks, in order of id */
    int count, lane_width, digits;
} Chart;

static gint64 process_of(const cJSON *step)
{
    return json_int(step, "process", -1);
}

static const cJSON *sender_of(const Chart *chart, const cJSON *message)
{
    return steps_at(chart->steps, json_int(message, "from", -1));
}

/* Where the step's process is, or belongs. */
static int lane_of(const Chart *chart, const cJSON *step)
{
    int lane = 0;
    while (lane < chart->count && process_of(chart->lanes[lane]) < process_of(step))
        lane++;
    return lane;
}

static bool add_lane(Chart *chart, const cJSON *step)
{
    int lane = lane_of(chart, step);
    if (!step || (lane < chart->count && process_of(chart->lanes[lane]) == process_of(step)))
        return true;
    if (chart->count == MOST_LANES)
        return false;
    for (int i = chart->count++; i > lane; i--)
        chart->lanes[i] = chart->lanes[i - 1];
    chart->lanes[lane] = step;
    int width = terminal_columns(steps_process(chart->steps, step)) + 2;
    chart->lane_width = MAX(chart->lane_width, width);
    return true;
}

static bool find_lanes(Chart *chart, gint64 first)
{
    for (gint64 i = first; i < chart->steps->count; i++) {
        const cJSON *step = steps_at(chart->steps, i);
        json_each (message, json_get(step, "messages"))
            if (!add_lane(chart, step) || !add_lane(chart, sender_of(chart, message)))
                return false;
    }
    return true;
}

/* A lane too narrow for its name is headed by the process's id, which the steps show too. */
static void add_heading(const Chart *chart)
{
    page_add(chart->page, DIM, "%s%*s  ", chart->indent, chart->digits, "step");
    for (int lane = 0; lane < chart->count; lane++) {
        const char *name = steps_process(chart->steps, chart->lanes[lane]);
        g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, process_of(chart->lanes[lane]));
        page_add_cell(chart->page, BOLD, terminal_columns(name) < chart->lane_width ? name : id,
                      chart->lane_width);
    }
    page_end_line(chart->page);
}

static void add_message(const Chart *chart, gint64 index, const cJSON *message)
{
    const cJSON *sender = sender_of(chart, message);
    int width = chart->count * chart->lane_width;
    int here = lane_of(chart, steps_at(chart->steps, index)) * chart->lane_width;
    int from = sender ? lane_of(chart, sender) * chart->lane_width : here;
    g_autofree char *row = g_strnfill(width, ' ');
    for (int column = 0; column < width; column += chart->lane_width)
        row[column] = '|';
    if (from == here) {
        row[here] = json_flag(message, "sent") ? '!' : '?';
    } else {
        memset(row + MIN(from, here) + 1, '-', ABS(from - here) - 1);
        row[from] = '+';
        row[from < here ? here - 1 : here + 1] = from < here ? '>' : '<';
    }
    int room = chart->page->width - (int)strlen(chart->indent) - chart->digits - 2 - width;
    g_autofree char *text = steps_message(message);
    g_autofree char *fitted = terminal_fit(text, MAX(room, ROOM_FOR_MESSAGE));
    page_add(chart->page, DIM, "%s%*" G_GINT64_FORMAT "  ", chart->indent, chart->digits,
             steps_number(chart->steps, index));
    page_add(chart->page, PLAIN, "%s", row);
    page_line(chart->page, CYAN, "%s", fitted);
}

void chart_text(Page *page, const Steps *steps, const char *indent, gint64 first)
{
    Chart chart = {page, steps, .indent = indent};
    if (!find_lanes(&chart, first)) {
        page_line(page, DIM, "%stoo many processes for a chart; `spinctl report` draws it", indent);
        return;
    }
    if (chart.count == 0)
        return;
    int digits = snprintf(NULL, 0, "%" G_GINT64_FORMAT, steps_number(steps, steps->count - 1));
    chart.digits = MAX(digits, (int)strlen("step"));
    int room = page->width - (int)strlen(indent) - chart.digits - 2 - ROOM_FOR_MESSAGE;
    chart.lane_width = MAX(MIN(chart.lane_width, room / chart.count), NARROWEST_LANE);
    page_end_line(page);
    add_heading(&chart);
    for (gint64 i = first; i < steps->count; i++) {
        steps_text_marks(page, steps, indent, i);
        json_each (message, json_get(steps_at(steps, i), "messages"))
            add_message(&chart, i, message);
    }
}
