/* Finds a student's answer to each exercise and joins it with the teacher's files into a task. */
#pragma once

#include "class/work.h"
#include "grading/rubric.h"

typedef struct {
    const Exercise *exercise;
    /* For the daemon's table of marks: "file", "digest" and "notes", or "problem" and "detail". */
    cJSON *source;
    Bundle *bundle;  /* the task; NULL after a problem */
    char *task_file; /* the path of the student's own task file, or NULL */
} Answer;

/* An Answer for each exercise. A formula goes to the grading checker's `step`. Every file of the
 * student's that has a part in this is added to `taken`. */
GPtrArray *answers_find(const Rubric *rubric, Work *work, const char *step, Files *taken);
