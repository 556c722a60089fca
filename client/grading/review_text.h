/* What `assignment check` found and what `assignment add` publishes, as text. */
#pragma once

#include "spind/json.h"
#include "terminal.h"

/* `review` is from trial_fetch. */
void review_text(Page *page, const cJSON *review);
/* Each of `public` has its "task", the task file that is "shown", its "files" and "templates". */
void review_text_public(Page *page, const cJSON *public);
