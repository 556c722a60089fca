/* What a model is made of, as far as its text tells. */
#pragma once

#include "promela/tree.h"

typedef struct {
    int processes; /* at least; a `run` in a loop counts as several */
    bool has_assertions, uses_timeout;
} Census;

Census census_of(const PmlModel *model);
