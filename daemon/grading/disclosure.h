/* All that a student may see of a rubric and of a grading. Keys and files are let through by name:
 * nothing gets out because it is not known to be secret. */
#pragma once

#include "spind/json.h"

/* Before release. Each of `exercises` has its "name", its "layout" and its "resolved" task file.
 * Returns the exercise's own public "task" file, the paths of the teacher's "files" that go with
 * it, and "withheld" if none of its tests can be shown. */
cJSON *disclosure_of_exercise(const cJSON *exercises, const cJSON *exercise);

/* After release. Cuts a gradebook down, in place, to what each of its students may see of their own
 * marks. */
void disclosure_of_book(cJSON *book);
