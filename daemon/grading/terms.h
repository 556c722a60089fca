/* What an exercise is worth and how it is marked, from its file in the rubric. */
#pragma once

#include "spind/json.h"

/* Checks the keys of grading and writes the exercise as docs/marks.md lists it, except for its
 * name. `task` is NULL for a bare model. Errors start with `file`. */
bool terms_describe(const char *file, const cJSON *task, cJSON *exercise, GError **error);
