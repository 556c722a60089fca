/* The rows of `runs` and `results` as tables. */
#pragma once

#include "spind/json.h"
#include "terminal.h"

void history_text_runs(Page *page, const cJSON *runs);
void history_text_results(Page *page, const cJSON *results);
