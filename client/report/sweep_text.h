/* The tests of a sweep, which are named as in safety[N=2,M=3], as a table. */
#pragma once

#include "daemon/run_view.h"
#include "terminal.h"

/* The test's name without its parameters; NULL unless the result belongs to a sweep. */
char *sweep_test_of(const RunView *view, const cJSON *result);
bool sweep_occurs(const RunView *view);

/* The table of one task, whose results run from `first` to before `end`. False if none of them
 * belongs to a sweep. */
bool sweep_text(Page *page, const RunView *view, const cJSON *first, const cJSON *end);
