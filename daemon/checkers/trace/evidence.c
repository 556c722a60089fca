#include "checkers/trace/evidence.h"

#include "ltl/explain.h"
#include "ltl/print.h"
#include "spind/text.h"

/* Room is counted in bytes of JSON. Half of a test's room is for values, and half for text. */
#define ROOM_FOR_TASK (24 << 20)
#define ROOM_FOR_TEST (128 << 10)
#define ROOM_FOR_ROW 200
#define MOST_PREDICATES 128
#define MOST_SUBFORMULAS 40
#define LONGEST_LABEL 120
#define LONGEST_FORMULA 2000
#define NARROWEST 16
#define WIDEST 2000

typedef struct {
    const Ltl *formula;
    char *label;
} Row;

struct TraceTable {
    const TraceTask *task;
    GArray *rows;
    size_t width; /* in moments */
    char *formula, *reading;
    char *note; /* about the rows left out, or NULL */
};

static void add_row(TraceTable *table, const Ltl *formula)
{
    Row row = {formula, ltl_print_short(formula, LONGEST_LABEL)};
    g_array_append_val(table->rows, row);
}

/* Where not all fit, those in the formula go first. Returns how many are left out. */
static size_t add_predicates(TraceTable *table, const GPtrArray *nodes, size_t most)
{
    LtlPool *pool = table->task->pool;
    unsigned count = ltl_atom_count(pool);
    g_autofree bool *chosen = g_new0(bool, count);
    size_t room = most;
    for (guint i = 0; i < nodes->len && room; i++) {
        const Ltl *node = nodes->pdata[i];
        if (node->op == LTL_ATOM) {
            chosen[node->value] = true;
            room--;
        }
    }
    for (unsigned atom = 0; atom < count; atom++)
        if (chosen[atom] || room) {
            room -= !chosen[atom];
            add_row(table, ltl_atom(pool, atom));
        }
    return count - table->rows->len;
}

static int compare_sizes(const void *first, const void *second)
{
    const Ltl *a = *(const Ltl *const *)first, *b = *(const Ltl *const *)second;
    return (a->size > b->size) - (a->size < b->size);
}

/* A chain such as `a && b && c` is one row. Where not all fit, the largest stay. Returns how many
 * are left out. */
static size_t add_subformulas(TraceTable *table, const GPtrArray *nodes, size_t most)
{
    g_autoptr(GHashTable) links = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) worthy = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        const Ltl *node = nodes->pdata[i];
        if ((node->op == LTL_AND || node->op == LTL_OR) && node->left->op == node->op)
            g_hash_table_add(links, (void *)node->left);
    }
    for (guint i = 0; i < nodes->len; i++) {
        const Ltl *node = nodes->pdata[i];
        bool is_whole = node == table->task->formula && node->op != LTL_ATOM;
        if (is_whole ||
            (node->left && !ltl_is_numeric(node) && !g_hash_table_contains(links, node)))
            g_ptr_array_add(worthy, (void *)node);
    }
    g_ptr_array_sort(worthy, compare_sizes);
    size_t left_out = worthy->len - MIN(worthy->len, most);
    for (size_t i = left_out; i < worthy->len; i++)
        add_row(table, worthy->pdata[i]);
    return left_out;
}

/* As written, with its lines, unless it is too long. */
static char *fitted(const char *formula, size_t longest)
{
    return !formula || strlen(formula) <= longest ? g_strdup(formula)
                                                  : text_excerpt(formula, longest);
}

TraceTable *trace_table_new(const TraceTask *task, size_t tests)
{
    size_t room = MIN(ROOM_FOR_TASK / MAX(tests, 1), ROOM_FOR_TEST);
    size_t rows = MAX(room / 2 / ROOM_FOR_ROW, 3), longest = MIN(room / 2, LONGEST_FORMULA);
    TraceTable *table = g_new(TraceTable, 1);
    *table = (TraceTable){
        .task = task,
        .rows = g_array_new(false, false, sizeof(Row)),
        .formula = fitted(task->text, longest),
        .reading = fitted(task->reading, longest),
    };
    g_autoptr(GPtrArray) nodes = ltl_subformulas(task->formula);
    size_t left_out = add_predicates(table, nodes, MIN(rows - rows / 3, MOST_PREDICATES));
    left_out += add_subformulas(table, nodes, MIN(rows - table->rows->len, MOST_SUBFORMULAS));
    table->width = CLAMP(room / 2 / MAX(table->rows->len, 1), NARROWEST, WIDEST);
    if (left_out)
        table->note = g_strdup_printf("The table leaves out %zu of its %zu rows.", left_out,
                                      left_out + table->rows->len);
    return table;
}

void trace_table_free(TraceTable *table)
{
    for (guint i = 0; i < table->rows->len; i++)
        g_free(g_array_index(table->rows, Row, i).label);
    g_array_unref(table->rows);
    g_free(table->formula);
    g_free(table->reading);
    g_free(table->note);
    g_free(table);
}

/* The window starts a little before `moment`, since most operators look ahead. */
static void write_rows(const TraceTable *table, const LtlLasso *lasso, const LtlValues *values,
                       size_t moment, cJSON *trace)
{
    size_t width = MIN(table->width, lasso->length);
    size_t first = MIN(moment - MIN(moment, width / 4), lasso->length - width);
    if (width < lasso->length)
        json_set_number(trace, "first", first);
    cJSON *rows = json_set_array(trace, "rows");
    char digits[WIDEST + 1];
    digits[width] = '\0';
    for (guint i = 0; i < table->rows->len; i++) {
        const Row *row = &g_array_index(table->rows, Row, i);
        bool predicate = row->formula->op == LTL_ATOM;
        for (size_t t = 0; t < width; t++)
            digits[t] = '0' + (predicate ? ltl_lasso_get(lasso, first + t, row->formula->value)
                                         : ltl_value(values, row->formula, first + t));
        cJSON *entry = json_append_object(rows);
        cJSON_AddItemToObjectCS(entry, "label", cJSON_CreateString(row->label));
        if (predicate)
            cJSON_AddItemToObjectCS(entry, "predicate", cJSON_CreateTrue());
        cJSON_AddItemToObjectCS(entry, "values", cJSON_CreateString(digits));
    }
}

bool trace_table_explain(const TraceTable *table, const LtlLasso *lasso, const char *remark,
                         const LtlBudget *budget, Verdict *verdict, GError **error)
{
    const Ltl *formula = table->task->formula;
    g_autoptr(LtlValues) values = ltl_evaluate(formula, lasso, budget, error);
    if (!values)
        return false;
    verdict->evidence = cJSON_CreateObject();
    json_set_text(verdict->evidence, "formula", table->formula);
    if (table->reading)
        json_set_text(verdict->evidence, "reading", table->reading);
    if (table->note)
        json_append_text(json_set_array(verdict->evidence, "notes"), table->note);

    cJSON *trace = json_set_object(verdict->evidence, "trace");
    json_set_number(trace, "length", lasso->length);
    json_set_number(trace, "loop", lasso->prefix);
    size_t moment = 0;
    if (ltl_value(values, formula, 0)) {
        verdict_holds(verdict, "the formula holds on this trace%s", remark);
    } else {
        g_autofree char *cause = ltl_explain(formula, lasso, values, &moment);
        verdict_violated(verdict, "ltl", "%s%s", cause, remark);
        json_set_number(trace, "moment", moment);
    }
    write_rows(table, lasso, values, moment, trace);
    return true;
}
