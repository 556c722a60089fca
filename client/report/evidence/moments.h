/* The trace in a result's evidence. Evidence may come from a file, so nothing in it is trusted. */
#pragma once

#include "spind/json.h"

typedef struct {
    const cJSON *rows;
    gint64 length, loop;
    gint64 broken;     /* the moment where the formula breaks, or -1 */
    gint64 first, end; /* every row has a value for each moment from `first` to before `end` */
} Moments;

/* False if there is no trace with at least one moment. */
bool moments_read(Moments *moments, const cJSON *evidence);
bool moments_value(const Moments *moments, const cJSON *row, gint64 moment);
