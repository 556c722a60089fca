/* What a teacher should look at in a graded class: one list, for the terminal and the page. */
#pragma once

#include "spind/json.h"

/* Each entry has a "text" and, where they apply, the "student", the "task", what to "check", and
 * the "commands" that settle it. */
cJSON *attention_list(const cJSON *book);
