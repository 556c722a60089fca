/* Finds a student's answer to each exercise and joins it with the teacher's files into a task. */
#pragma once

#include "spind/course/rubric.h"
#include "spind/course/work.h"

typedef struct {
    const Exercise *exercise;
    const char *problem; /* as in a mark; NULL if there is an answer */
    char *detail;        /* of the problem */
    char *file;          /* where the student has the answer, if that is known */
    char *digest;        /* of the student's files; NULL if there are none */
    GPtrArray *paths;    /* the student's files that were taken for the answer, or could be */
    char *task_file;     /* the path of the student's own task file, or NULL */
    Bundle *bundle;      /* the task; NULL after a problem */
} Answer;

/* The names of the files that are looked for. */
char **answers_wanted(const Rubric *rubric);

/* An Answer for each exercise. A formula goes to the grading checker's `step`. Every file of the
 * student's that has a part in this is added to `taken`. */
GPtrArray *answers_find(const Rubric *rubric, Work *work, const char *step, Files *taken);

/* The answer as it travels: "file" and "digest", and "problem" and "detail". */
cJSON *answer_describe(const Answer *answer);

/* A line on the files that were not taken, if an answer is missing: one of them may be that answer
 * under another name. Otherwise NULL. */
char *answers_note_strays(const GPtrArray *answers, const Work *work, Files *taken);
