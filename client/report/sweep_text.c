#include "report/sweep_text.h"

#include "report/run_text.h"
#include "report/stage_times.h"

#include <math.h>
#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define GAP 2

/* The columns are these two, the parameters, and these three. */
enum { STATUS, TEST, FIRST_PARAMETER };
enum { VERDICT, STATES, TIME, LAST_COLUMNS };

/* The first `mark` that NAME= follows, or NULL. A value may hold commas and brackets itself. */
static const char *find_parameter(const char *text, char mark)
{
    for (const char *at = strchr(text, mark); at; at = strchr(at + 1, mark)) {
        size_t length = strspn(at + 1, NAME_CHARACTERS);
        if (length && at[1 + length] == '=' && at[2 + length] != '=')
            return at;
    }
    return NULL;
}

static const char *suffix_of(const RunView *view, const cJSON *result)
{
    const char *test = json_text_or_empty(result, "test");
    bool may_be = g_str_has_suffix(test, "]") && run_view_may_have_remarks(view, result);
    return may_be ? find_parameter(test, '[') : NULL;
}

char *sweep_test_of(const RunView *view, const cJSON *result)
{
    const char *test = json_text(result, "test"), *suffix = suffix_of(view, result);
    return suffix ? g_strndup(test, suffix - test) : NULL;
}

bool sweep_occurs(const RunView *view)
{
    json_each (result, view->results)
        if (suffix_of(view, result))
            return true;
    return false;
}

typedef struct {
    const cJSON *result;
    char *test;
    guint test_rank;    /* the tests stand in the order of their first rows */
    GHashTable *values; /* by parameter */
    char **cells;
} Row;

static void row_clear(void *data)
{
    Row *row = data;
    g_free(row->test);
    g_clear_pointer(&row->values, g_hash_table_unref);
    g_strfreev(row->cells);
}

static guint rank_of(GPtrArray *names, const char *name)
{
    guint rank;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &rank)) {
        rank = names->len;
        g_ptr_array_add(names, g_strdup(name));
    }
    return rank;
}

static GHashTable *read_values(const char *suffix, GPtrArray *parameters)
{
    GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (const char *at = suffix, *next; at; at = next) {
        const char *value = strchr(at, '=') + 1;
        next = find_parameter(value, ',');
        g_autofree char *name = g_strndup(at + 1, value - at - 2);
        guint rank = rank_of(parameters, name);
        g_hash_table_insert(values, parameters->pdata[rank],
                            g_strndup(value, next ? (size_t)(next - value) : strlen(value) - 1));
    }
    return values;
}

static char *verdict_cell(const cJSON *result)
{
    if (json_flag(result, "actual"))
        return g_strdup(json_flag(result, "expected") ? "holds" : "holds, but should not");
    return g_strdup_printf("%s (%s)",
                           json_is(result, "status", "ERROR") ? "no verdict" : "violated",
                           json_text_or_empty(result, "kind"));
}

static char *states_cell(const cJSON *result)
{
    gint64 states = json_int(json_get(result, "evidence"), "states", -1);
    return states < 0 ? g_strdup("-") : g_strdup_printf("%" G_GINT64_FORMAT, states);
}

static char *time_cell(const cJSON *result)
{
    double time = stage_times_total(result);
    return isnan(time)   ? g_strdup("-")
           : time < 1000 ? g_strdup_printf("%.0f ms", time)
                         : g_strdup_printf("%.1f s", time / 1000);
}

/* A row without a result is the heading. */
static char **cells_of(const Row *row, const GPtrArray *parameters)
{
    const cJSON *result = row->result;
    char **cells = g_new0(char *, FIRST_PARAMETER + parameters->len + LAST_COLUMNS + 1);
    cells[STATUS] = g_strdup_printf("%-5s", json_text_or_empty(result, "status"));
    cells[TEST] = g_strdup(result ? row->test : "test");
    for (guint i = 0; i < parameters->len; i++) {
        const char *name = parameters->pdata[i];
        const char *text = result ? g_hash_table_lookup(row->values, name) : name;
        cells[FIRST_PARAMETER + i] = g_strdup(text ? text : "-");
    }
    char **last = cells + FIRST_PARAMETER + parameters->len;
    last[VERDICT] = result ? verdict_cell(result) : g_strdup("verdict");
    last[STATES] = result ? states_cell(result) : g_strdup("states");
    last[TIME] = result ? time_cell(result) : g_strdup("time");
    return cells;
}

static int compare_ranks(const void *a, const void *b)
{
    return (int)((const Row *)a)->test_rank - (int)((const Row *)b)->test_rank;
}

static void add_row(Page *page, const Row *row, const int *widths, guint count)
{
    guint first_number = count - LAST_COLUMNS + STATES;
    for (guint i = 0; i < count; i++) {
        Style style = !row->result  ? DIM
                      : i == STATUS ? run_text_status_style(json_text(row->result, "status"))
                                    : PLAIN;
        if (i < first_number)
            page_add_cell(page, style, row->cells[i], widths[i] + GAP);
        else
            page_add(page, style, "%*s", widths[i] + (i > first_number ? GAP : 0), row->cells[i]);
    }
    page_end_line(page);
}

static void add_table(Page *page, GArray *rows, const GPtrArray *parameters)
{
    guint count = FIRST_PARAMETER + parameters->len + LAST_COLUMNS;
    g_autofree int *widths = g_new0(int, count);
    g_array_sort(rows, compare_ranks);
    g_array_prepend_vals(rows, &(Row){0}, 1);
    for (guint i = 0; i < rows->len; i++) {
        Row *row = &g_array_index(rows, Row, i);
        row->cells = cells_of(row, parameters);
        for (guint column = 0; column < count; column++)
            widths[column] = MAX(widths[column], terminal_columns(row->cells[column]));
    }
    for (guint i = 0; i < rows->len; i++)
        add_row(page, &g_array_index(rows, Row, i), widths, count);
}

bool sweep_text(Page *page, const RunView *view, const cJSON *first, const cJSON *end)
{
    g_autoptr(GPtrArray) parameters = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) ranks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    g_array_set_clear_func(rows, row_clear);
    for (const cJSON *result = first; result != end; result = result->next) {
        Row row = {result, .test = sweep_test_of(view, result)};
        if (!row.test)
            continue;
        if (!g_hash_table_contains(ranks, row.test))
            g_hash_table_insert(ranks, row.test, GUINT_TO_POINTER(g_hash_table_size(ranks)));
        row.test_rank = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, row.test));
        row.values = read_values(suffix_of(view, result), parameters);
        g_array_append_val(rows, row);
    }
    if (rows->len == 0)
        return false;
    page_add_cell(page, CYAN, "sweep", sizeof "ERROR" - 1 + GAP);
    page_line(page, BOLD, "%s", json_text(first, "task"));
    add_table(page, rows, parameters);
    return true;
}
