/* What `assignment check` found, as text. */
#pragma once

#include "spind/json.h"
#include "terminal.h"

/* `review` is from trial_review. */
void review_text(Page *page, const cJSON *review);
