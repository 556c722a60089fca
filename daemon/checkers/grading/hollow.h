/* What the languages share in telling a model that passes for the wrong reason. */
#pragma once

#include "checkers/checker.h"

#define HOLLOW_TOO_LARGE                                                                           \
    "the model is too large to tell, within the limits, whether it does what the reference does"

/* Keeps the plan out of the cache, since a higher limit may find more. */
static inline void hollow_met_limit(Plan *plan)
{
    json_set_text(json_set_object(plan->info, "error"), "kind", "limit");
}
