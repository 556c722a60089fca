/* Columns are found by their titles. Both platforms translate those, so where they are not known,
 * order and content tell:
 *     Moodle   Participant N, name, ..., mark, maximum, ..., changed (mark), feedback
 *     Canvas   name, number, ..., Title (assignment number), ... and a row of maxima */
#include "class/sheet_form.h"

#include "class/columns.h"
#include "class/people.h"
#include "spind/fault.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define MOST_TITLE_ROWS 20
#define LEAST_MOODLE_COLUMNS 3

static double number_in(const char *text)
{
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    double number = g_ascii_strtod(pointed, &end);
    return g_ascii_isdigit(*text) && !*end && isfinite(number) ? number : NAN;
}

/* The first number with decimals tells; both platforms accept a point in any language. */
static char find_decimal_mark(const Table *table, int first_column, int last_column)
{
    for (guint i = 0; i < table->rows->len; i++)
        for (int column = last_column; column >= first_column; column--) {
            const char *text = row_text(table->rows->pdata[i], column);
            if (!isnan(number_in(text)) && strpbrk(text, ".,"))
                return *strpbrk(text, ".,");
        }
    return '.';
}

static bool holds_maximum(const Sheet *sheet, int column)
{
    double maximum = number_in(row_text(sheet->rows->pdata[0], column));
    for (guint i = 0; i < sheet->rows->len; i++) {
        const char *mark = row_text(sheet->rows->pdata[i], column - 1);
        if (number_in(row_text(sheet->rows->pdata[i], column)) != maximum ||
            (*mark && strcmp(mark, "-") != 0 && isnan(number_in(mark))))
            return false;
    }
    return maximum > 0;
}

static bool has_brackets(const char *header)
{
    return strchr(header, '(') || strstr(header, "（");
}

static int find_feedback(const Sheet *sheet, const Row *header)
{
    int last = row_width(header) - 1;
    while (last > 0 && !*row_text(header, last))
        last--;
    if (columns_titled(header, "Feedback comments") >= 0)
        return columns_titled(header, "Feedback comments");
    bool follows_date = last > sheet->mark + 2 && has_brackets(row_text(header, last - 1));
    return follows_date && !has_brackets(row_text(header, last)) ? last : -1;
}

static int filled_cells(const Row *row)
{
    int filled = 0;
    for (int column = 0; row && column < row_width(row); column++)
        filled += *row_text(row, column) != '\0';
    return filled;
}

/* Collects the rows of participants, and returns the fullest row above them. */
static const Row *find_moodle_rows(Sheet *sheet)
{
    const Row *header = NULL;
    for (guint i = 0; i < sheet->table->rows->len; i++) {
        Row *row = sheet->table->rows->pdata[i];
        sheet->key = header ? MAX(0, columns_titled(header, "Identifier")) : 0;
        g_autofree char *key = people_moodle_key(row_text(row, sheet->key));
        if (key && filled_cells(header) >= LEAST_MOODLE_COLUMNS)
            g_ptr_array_add(sheet->rows, row);
        else if (sheet->rows->len == 0 && filled_cells(row) > filled_cells(header))
            header = row;
    }
    return sheet->rows->len > 0 ? header : NULL;
}

static bool find_mark(Sheet *sheet, const Row *header)
{
    int maximum = columns_titled(header, "Maximum Grade");
    sheet->mark = columns_titled(header, "Grade");
    if (sheet->mark >= 0 && maximum >= 0) {
        sheet->maximum = number_in(row_text(sheet->rows->pdata[0], maximum));
        return sheet->maximum > 0;
    }
    for (int column = row_width(header) - 1; column > 1; column--)
        if (holds_maximum(sheet, column)) {
            sheet->mark = column - 1;
            sheet->maximum = number_in(row_text(sheet->rows->pdata[0], column));
            return true;
        }
    /* Moodle also takes a sheet that was cut down to the columns that it needs. */
    sheet->mark = columns_titled(header, "Grade");
    return sheet->mark > 0 && columns_titled(header, "Maximum Grade") < 0 &&
           columns_titled(header, "Scale") < 0;
}

static bool read_moodle(Sheet *sheet, GError **error)
{
    const Row *header = find_moodle_rows(sheet);
    if (!header)
        return fault(error, FAULT_INPUT,
                     "this is neither Moodle's grading worksheet (its rows start with "
                     "\"Participant N\") nor Canvas's gradebook (it has a column \"Title (N)\", "
                     "after the student's name and ID)");
    if (!find_mark(sheet, header))
        return fault(error, FAULT_INPUT,
                     "no column holds one maximum grade next to the grade; the assignment must be "
                     "graded in points, and the columns stay as Moodle wrote them");
    sheet->is_moodle = true;
    sheet->header = header;
    sheet->details = sheet->mark;
    sheet->feedback = find_feedback(sheet, header);
    sheet->decimal_mark = find_decimal_mark(sheet->table, sheet->mark, sheet->mark + 1);
    return true;
}

/* The opening bracket in "Title (123)"; NULL for any other header. */
static const char *assignment_number(const char *header)
{
    const char *bracket = strrchr(header, '(');
    size_t digits = bracket ? strspn(bracket + 1, DIGITS) : 0;
    return digits && strcmp(bracket + 1 + digits, ")") == 0 ? bracket : NULL;
}

static int first_assignment(const Row *row)
{
    for (int column = 2; column < row_width(row); column++)
        if (assignment_number(row_text(row, column)))
            return column;
    return -1;
}

static bool is_named(const char *header, const char *wanted)
{
    const char *bracket = assignment_number(header);
    g_autofree char *title = g_strndup(header, bracket - header);
    const char *spellings[] = {header, title, bracket};
    g_autofree char *goal = people_words(wanted);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autofree char *words = people_words(spellings[i]);
        if (strcmp(words, goal) == 0)
            return true;
    }
    return false;
}

static bool choose_assignment(Sheet *sheet, const Row *header, const char *wanted, GError **error)
{
    g_autoptr(GString) titles = g_string_new(NULL);
    int fitting = 0;
    for (int column = sheet->details; column < row_width(header); column++) {
        const char *title = row_text(header, column);
        if (!assignment_number(title))
            continue;
        g_string_append_printf(titles, "%s\"%s\"", titles->len ? ", " : "", title);
        if (!wanted || is_named(title, wanted)) {
            sheet->mark = column;
            fitting++;
        }
    }
    return fitting == 1 ||
           fault(error, FAULT_INPUT, "name the one column to fill in, out of %s", titles->str);
}

static bool read_canvas(Sheet *sheet, guint header_index, const char *wanted, GError **error)
{
    const GPtrArray *rows = sheet->table->rows;
    const Row *header = rows->pdata[header_index];
    sheet->details = first_assignment(header);
    sheet->header = header;
    sheet->key = columns_titled(header, "ID") >= 0 ? columns_titled(header, "ID") : 1;
    if (!choose_assignment(sheet, header, wanted, error))
        return false;
    const Row *maxima = NULL;
    for (guint i = header_index + 1; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        const char *key = row_text(row, sheet->key);
        if (*key)
            g_ptr_array_add(sheet->rows, (Row *)row);
        else if (sheet->rows->len == 0 && *row_text(row, 0) && isnan(sheet->maximum))
            sheet->maximum = number_in(row_text(maxima = row, sheet->mark));
    }
    if (maxima && isnan(sheet->maximum) && *row_text(maxima, sheet->mark))
        return fault(error, FAULT_INPUT, "line %u: the points possible, \"%s\", are not a number",
                     maxima->line, row_text(maxima, sheet->mark));
    sheet->decimal_mark = find_decimal_mark(sheet->table, sheet->details, row_width(header) - 1);
    return sheet->rows->len > 0 || fault(error, FAULT_INPUT, "no student is listed");
}

static bool read_form(Sheet *sheet, const char *column, GError **error)
{
    const GPtrArray *rows = sheet->table->rows;
    for (guint i = 0; i < MIN(rows->len, MOST_TITLE_ROWS); i++) {
        /* A Moodle group may be called "Team (1)", but only in a row that starts with a number. */
        g_autofree char *participant = people_moodle_key(row_text(rows->pdata[i], 0));
        if (!participant && first_assignment(rows->pdata[i]) >= 0)
            return read_canvas(sheet, i, column, error);
    }
    return read_moodle(sheet, error);
}

Sheet *sheet_open(const char *path, const char *column, GError **error)
{
    Table *table = table_read(path, error);
    if (!table)
        return NULL;
    g_autoptr(Sheet) sheet = g_new(Sheet, 1);
    *sheet = (Sheet){table, g_ptr_array_new(), .feedback = -1, .maximum = NAN};
    if (read_form(sheet, column, error))
        return g_steal_pointer(&sheet);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

void sheet_free(Sheet *sheet)
{
    g_ptr_array_unref(sheet->rows);
    table_free(sheet->table);
    g_free(sheet);
}
