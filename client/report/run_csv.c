#include "report/run_csv.h"

#include "csv_writer.h"
#include "report/stage_times.h"
#include "spind/text.h"

typedef struct {
    const char *part; /* of the result, that has these keys; NULL for the result itself */
    const char *const *keys;
} Columns;

static const Columns COLUMNS[] = {
    {NULL, WORDS("task", "test", "status", "expected", "actual", "kind", "detail", "note")},
    {"evidence", WORDS("file", "line", "column", "states", "depth", "search")},
    {"times", STAGE_TIME_KEYS},
};

static void add_cell(GString *csv, const cJSON *value)
{
    if (cJSON_IsNumber(value))
        csv_writer_number(csv, value->valuedouble);
    else if (cJSON_IsBool(value))
        csv_writer_text(csv, cJSON_IsTrue(value) ? "true" : "false");
    else
        csv_writer_text(csv, cJSON_GetStringValue(value));
}

/* Without a result it is the heading. */
static void add_row(GString *csv, const cJSON *result)
{
    for (const Columns *group = COLUMNS; group < COLUMNS + G_N_ELEMENTS(COLUMNS); group++)
        for (const char *const *key = group->keys; *key; key++)
            if (result)
                add_cell(csv, json_get(group->part ? json_get(result, group->part) : result, *key));
            else
                csv_writer_text(csv, *key);
    csv_writer_end_row(csv);
}

GString *run_csv(const RunView *view)
{
    GString *csv = csv_writer_new();
    add_row(csv, NULL);
    json_each (result, view->results)
        add_row(csv, result);
    return csv;
}
