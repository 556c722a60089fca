#include "class/table.h"

#include "spind/blob.h"
#include "spind/fault.h"
#include "spind/files.h"
#include "spind/text.h"

#include <csv.h>
#include <string.h>

#define TABLE_LIMIT (16 * MIB)
#define MOST_CELLS 2000000
#define TOO_MANY_CELLS "more than the limit of " G_STRINGIFY(MOST_CELLS) " cells"
#define BOM "\uFEFF"

typedef struct {
    GPtrArray *rows;
    Row *row;       /* being read */
    bool filled;    /* it has a cell that is not empty */
    size_t start;   /* of the cell being read */
    size_t at;      /* the byte that the parser has just been given */
    unsigned line;  /* of that byte */
    unsigned cells; /* so far */
} Reading;

static void cell_clear(void *cell)
{
    g_free(((Cell *)cell)->text);
}

static void row_free(void *row)
{
    g_array_unref(((Row *)row)->cells);
    g_free(row);
}

static bool is_blank(const char *at)
{
    gunichar c = g_utf8_get_char(at);
    return g_unichar_isspace(c) || g_unichar_type(c) == G_UNICODE_FORMAT;
}

static char *trimmed(const char *text, size_t length)
{
    const char *end = text + length;
    while (text < end && is_blank(text))
        text = g_utf8_next_char(text);
    while (text < end && is_blank(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    return g_strndup(text, end - text);
}

static void take_cell(void *text, size_t length, void *data)
{
    Reading *reading = data;
    if (!reading->row) {
        reading->row = g_new(Row, 1);
        *reading->row = (Row){g_array_new(false, false, sizeof(Cell)), reading->line};
        g_array_set_clear_func(reading->row->cells, cell_clear);
    }
    Cell cell = {trimmed(text ? text : "", length), reading->start, reading->at};
    g_array_append_val(reading->row->cells, cell);
    reading->filled |= *cell.text != '\0';
    reading->start = reading->at + 1;
    reading->cells++;
}

static void take_row(G_GNUC_UNUSED int terminator, void *data)
{
    Reading *reading = data;
    if (reading->filled)
        g_ptr_array_add(reading->rows, g_steal_pointer(&reading->row));
    g_clear_pointer(&reading->row, row_free);
    reading->filled = false;
    reading->start = reading->at + 1;
}

/* The library tells no positions, so it is given one byte at a time. */
static GPtrArray *parse(GBytes *content, char separator, GError **error)
{
    size_t size;
    const char *text = g_bytes_get_data(content, &size);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(row_free);
    Reading reading = {rows, .start = g_str_has_prefix(text, BOM) ? strlen(BOM) : 0, .line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, size + 2);
    for (reading.at = reading.start; reading.at < size && reading.cells <= MOST_CELLS;) {
        csv_parse(&parser, text + reading.at, 1, take_cell, take_row, &reading);
        char byte = text[reading.at++];
        reading.line += byte == '\n' || (byte == '\r' && text[reading.at] != '\n');
    }
    /* A stray quote within a cell is harmless, but one left open would swallow the later rows. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&parser, take_cell, take_row, &reading) == 0;
    csv_free(&parser);
    g_clear_pointer(&reading.row, row_free);
    if (reading.cells > MOST_CELLS)
        fault(error, FAULT_LIMIT, TOO_MANY_CELLS);
    else if (!closed)
        fault(error, FAULT_INPUT, "line %u: a quotation mark is never closed",
              text_line_at(text, reading.start));
    else
        return g_steal_pointer(&rows);
    return NULL;
}

/* The right separator splits the most rows, the header among them, into equally many cells. */
static guint regularity(const GPtrArray *rows)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    guint best = 0;
    for (guint i = 0; i < rows->len; i++) {
        void *width = GINT_TO_POINTER(row_width(rows->pdata[i]));
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, width)) + 1;
        g_hash_table_insert(counts, width, GUINT_TO_POINTER(count));
        if (row_width(rows->pdata[i]) > 1)
            best = MAX(best, count);
    }
    return best;
}

static bool split(Table *table, GError **error)
{
    g_autoptr(GError) failure = NULL;
    guint best = 0;
    /* On a tie the rarer sign wins: commas also stand in names and numbers. */
    for (const char *separator = ",;\t"; *separator; separator++) {
        g_autoptr(GPtrArray) rows = parse(table->content, *separator, failure ? NULL : &failure);
        guint score = rows ? regularity(rows) : 0;
        if (!rows || (table->rows && (score < best || score == 0)))
            continue;
        g_clear_pointer(&table->rows, g_ptr_array_unref);
        table->rows = g_steal_pointer(&rows);
        table->separator = *separator;
        best = score;
    }
    if (!table->rows || (failure && best == 0)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    return table->rows->len > 0 || fault(error, FAULT_INPUT, "the file is empty");
}

/* Its readers go through every column of every row, so cells that a row lacks count too. */
static bool check_area(const Table *table, GError **error)
{
    gint64 widest = 0;
    for (guint i = 0; i < table->rows->len; i++)
        widest = MAX(widest, row_width(table->rows->pdata[i]));
    return widest * table->rows->len <= MOST_CELLS || fault(error, FAULT_LIMIT, TOO_MANY_CELLS);
}

static bool is_text_of_fair_size(GBytes *content, GError **error)
{
    if (g_str_has_prefix(g_bytes_get_data(content, NULL), "PK\3\4"))
        return fault(error, FAULT_INPUT, "this is a workbook or a zip; save it as CSV (UTF-8)");
    return g_bytes_get_size(content) <= TABLE_LIMIT ||
           fault(error, FAULT_LIMIT, "larger than the limit of %d MiB", (int)(TABLE_LIMIT / MIB));
}

Table *table_read(const char *path, GError **error)
{
    g_autoptr(Table) table = g_new0(Table, 1);
    table->content = file_read(path, error);
    if (table->content && is_text_of_fair_size(table->content, error)) {
        if (!text_check_utf8(table->content, path, error))
            return NULL;
        if (split(table, error) && check_area(table, error))
            return g_steal_pointer(&table);
    }
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

void table_free(Table *table)
{
    g_clear_pointer(&table->rows, g_ptr_array_unref);
    g_bytes_unref(table->content);
    g_free(table);
}

const char *row_text(const Row *row, int column)
{
    return column >= 0 && column < row_width(row) ? g_array_index(row->cells, Cell, column).text
                                                  : "";
}

int row_width(const Row *row)
{
    return row->cells->len;
}
