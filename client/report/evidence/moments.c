#include "report/evidence/moments.h"

#include <string.h>

bool moments_read(Moments *moments, const cJSON *evidence)
{
    const cJSON *trace = json_get(evidence, "trace");
    *moments = (Moments){
        .rows = json_get(trace, "rows"),
        .length = json_int(trace, "length", 0),
        .loop = json_int(trace, "loop", 0),
        .broken = json_int(trace, "moment", -1),
        .first = json_int(trace, "first", 0),
        .end = json_int(trace, "length", 0),
    };
    json_each (row, moments->rows) {
        const char *values = json_text(row, "values");
        if (!values || !json_text(row, "label"))
            return false;
        moments->end = MIN(moments->end, moments->first + (gint64)strlen(values));
    }
    return json_first(moments->rows) && moments->first >= 0 && moments->first < moments->end;
}

bool moments_value(const Moments *moments, const cJSON *row, gint64 moment)
{
    return json_text(row, "values")[moment - moments->first] == '1';
}
