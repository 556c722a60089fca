/* The parts of a page's data. They refer to the values that they are made from, which must
 * outlive them. Only keys that are named get in, so nothing reaches a page by accident. */
#pragma once

#include "daemon/run_view.h"
#include "spind/text.h"

/* Adds to `into` those of the keys that are in `from` and not null, and returns it. */
cJSON *page_data_pick(cJSON *into, const cJSON *from, const char *const *keys);

/* The view's loaded results under their tasks, with the source files that their steps name. */
cJSON *page_data_tasks(RunView *view, GError **error);
/* The stages that ran for this run, and the totals of the work that it found in the cache. */
cJSON *page_data_timeline(RunView *view, GError **error);
