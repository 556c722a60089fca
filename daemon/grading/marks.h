/* The table of marks: from what is stored about an answer to its score. docs/marks.md gives the
 * JSON. */
#pragma once

#include "spind/json.h"

/* Any member may be NULL. */
typedef struct {
    const cJSON
        *source;     /* from the client: "file", "digest", "notes", or a "problem" and "detail" */
    cJSON *findings; /* the info of the answer's task; its members are moved to the mark */
    const cJSON *results; /* of that task: "test", "status", "kind", "detail", "notes", "suspect" */
    const cJSON *override; /* "score", "digest", "author", "reason", "time" */
} Marking;

cJSON *marks_for(const cJSON *exercise, const Marking *marking);
/* The sum of "max" over exercises or marks. */
double marks_most(const cJSON *list);
/* Sets a student's "score" and "max" from the marks in "exercises". */
void marks_add_up(cJSON *student);
