#include "report/text/moments_text.h"

#include "spind/text.h"

#include <stdio.h>
#include <string.h>

#define NARROWEST_LABEL 12
#define NUMBER_SIZE 24

typedef struct {
    Page *page;
    const Moments *moments;
    const char *indent;
    gint64 focus;
    int label_width, digits;
    gint64 columns;
} Table;

static int room_of(const Table *table)
{
    return table->page->width - (int)strlen(table->indent);
}

/* Labels give way, down to half of the line, where that lets more moments in. */
static Table table_for(Page *page, const Moments *moments, const char *indent, gint64 focus)
{
    Table table = {page, moments, indent, focus, .label_width = 1};
    table.digits = snprintf(NULL, 0, "%" G_GINT64_FORMAT, moments->end - 1);
    json_each (row, moments->rows)
        table.label_width = MAX(table.label_width, terminal_columns(json_text(row, "label")));
    int room = room_of(&table) - 1, cell = table.digits + 2;
    gint64 spare = room - (moments->end - moments->first) * cell;
    table.label_width = MIN(table.label_width, MAX(MAX(spare, room / 2), NARROWEST_LABEL));
    table.columns = MAX((room - table.label_width) / cell, 1);
    return table;
}

static void add_label(const Table *table, Style style, const char *label)
{
    g_autofree char *fitted = terminal_fit(label, table->label_width);
    page_add(table->page, PLAIN, "%s", table->indent);
    page_add_cell(table->page, style, fitted, table->label_width + 1);
}

static void add_cell(const Table *table, gint64 moment, Style style, const char *text)
{
    const Moments *moments = table->moments;
    page_add(table->page, PLAIN, "%c", moment == moments->loop ? '[' : ' ');
    page_add(table->page, style, "%*s", table->digits, text);
    page_add(table->page, PLAIN, "%c", moment == moments->length - 1 ? ']' : ' ');
}

static Style marked(const Table *table, gint64 moment, Style otherwise)
{
    return moment == table->moments->broken ? RED : moment == table->focus ? CYAN : otherwise;
}

static void add_table(const Table *table, gint64 first, gint64 end)
{
    add_label(table, DIM, "t");
    for (gint64 moment = first; moment < end; moment++) {
        char number[NUMBER_SIZE];
        g_snprintf(number, sizeof number, "%" G_GINT64_FORMAT, moment);
        add_cell(table, moment, marked(table, moment, DIM), number);
    }
    page_end_line(table->page);
    json_each (row, table->moments->rows) {
        add_label(table, json_flag(row, "predicate") ? BOLD : PLAIN, json_text(row, "label"));
        for (gint64 moment = first; moment < end; moment++) {
            bool value = moments_value(table->moments, row, moment);
            add_cell(table, moment, marked(table, moment, value ? PLAIN : DIM), value ? "1" : "0");
        }
        page_end_line(table->page);
    }
    if (table->focus >= first && table->focus < end) {
        add_label(table, PLAIN, "");
        int column = (table->focus - first) * (table->digits + 2) + table->digits + 1;
        page_line(table->page, marked(table, table->focus, PLAIN), "%*s", column, "^");
    }
}

static void add_legend(const Table *table, gint64 shown)
{
    const Moments *moments = table->moments;
    Page *page = table->page;
    if (moments->broken >= 0)
        page_line(page, DIM, "%sthe formula breaks at t=%" G_GINT64_FORMAT, table->indent,
                  moments->broken);
    page_add(page, DIM, "%s[ ] t=%" G_GINT64_FORMAT, table->indent, moments->loop);
    if (moments->loop < moments->length - 1)
        page_add(page, DIM, "..%" G_GINT64_FORMAT, moments->length - 1);
    page_line(page, DIM, " repeats for ever");
    if (shown < moments->length)
        page_line(page, DIM, "%s%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " moments shown",
                  table->indent, shown, moments->length);
}

bool moments_text_round(Page *page, const Moments *moments, const char *indent, gint64 focus)
{
    Table table = table_for(page, moments, indent, focus);
    gint64 shown = MIN(table.columns, moments->end - moments->first);
    /* Most operators look ahead, so more is shown after the moment than before it. */
    gint64 first = CLAMP(focus - shown / 3, moments->first, moments->end - shown);
    add_table(&table, first, first + shown);
    add_legend(&table, shown);
    return shown == moments->end - moments->first;
}

void moments_text_whole(Page *page, const Moments *moments, const char *indent)
{
    Table table = table_for(page, moments, indent, moments->broken);
    for (gint64 first = moments->first; first < moments->end; first += table.columns) {
        if (first > moments->first)
            page_end_line(page);
        add_table(&table, first, MIN(first + table.columns, moments->end));
    }
    add_legend(&table, moments->end - moments->first);
}
