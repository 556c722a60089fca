/* A rubric as the client sees it: which exercises there are, and whose files are whose. What it
 * says about marks is for the daemon to read. */
#pragma once

#include "daemon/submission.h"

typedef struct {
    char *name;
    char *entry; /* its task file, or a bare model */
    cJSON *task; /* parsed; NULL for a bare model, until rubric_set_task */

    char *model;        /* NULL for a formula */
    GPtrArray *answers; /* of a model: the paths of the files that the student writes */
    Files *given;       /* the entry and the teacher's other files, without those */
} Exercise;

typedef struct {
    Files *files;
    GPtrArray *exercises; /* of Exercise */
} Rubric;

Rubric *rubric_open(const char *path, GError **error);
Rubric *rubric_of_files(Files *files, GError **error);
void rubric_free(Rubric *rubric);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rubric, rubric_free)

/* Makes the exercise's task file hold `task` (taken). */
void rubric_set_task(Exercise *exercise, cJSON *task);
/* Adds a task that gives the exercise's file to a step of the grading checker. */
void rubric_submit_exercise(Submission *submission, const Exercise *exercise, const char *step);
/* Adds a task that only stores the files. */
void rubric_submit_files(Submission *submission, const char *name, Files *files);
/* A FileReader whose root is a Files. */
GBytes *rubric_read(void *files, const char *path, GError **error);
