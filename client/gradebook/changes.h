/* Whose mark a regrade moved, and why. */
#pragma once

#include "spind/json.h"

typedef struct Changes Changes;

/* Gives the gradebook an empty list of "changes". The gradebook must outlive the result. */
Changes *changes_begin(cJSON *book);
/* Adds to that list from some of the students of the earlier run's gradebook. */
void changes_compare(Changes *changes, const cJSON *earlier);
void changes_free(Changes *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)
