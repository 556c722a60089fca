#include "report/evidence_text.h"

void evidence_text(Page *page, const cJSON *evidence, const char *indent, G_GNUC_UNUSED bool whole)
{
    json_each (row, json_get(json_get(evidence, "trace"), "rows"))
        page_line(page, PLAIN, "%s%.60s  %s", indent, json_text(row, "values"),
                  json_text(row, "label"));
}
