#include "report/run_csv.h"

#include "csv_writer.h"

static const char *const COLUMNS[] = {"task",   "test", "status", "expected",
                                      "actual", "kind", "detail", "note"};

static const char *cell_text(const cJSON *value)
{
    return cJSON_IsBool(value) ? cJSON_IsTrue(value) ? "true" : "false"
                               : cJSON_GetStringValue(value);
}

GString *run_csv(const RunView *view)
{
    GString *csv = csv_writer_new();
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
        csv_writer_text(csv, COLUMNS[i]);
    csv_writer_end_row(csv);
    json_each (result, view->results) {
        for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++)
            csv_writer_text(csv, cell_text(json_get(result, COLUMNS[i])));
        csv_writer_end_row(csv);
    }
    return csv;
}
