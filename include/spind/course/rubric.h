/* The shape of a rubric: which exercises there are, and whose files are whose. What it says about
 * marks is read by daemon/grading/terms.h. */
#pragma once

#include "spind/bundle.h"

typedef struct {
    char *name;
    char *entry;     /* its task file, or a bare model */
    char *task_file; /* the entry; for a bare model, the task file that its trial writes */
    cJSON *task;     /* parsed; NULL for a bare model */

    bool manual;
    char *model;          /* NULL unless the student writes a model or a part of one */
    GPtrArray *answers;   /* unless it is a formula: the paths of what the student writes */
    GPtrArray *templates; /* the paths of the files that students start from */
    Files *all;           /* what the reference needs to run */
    Files *given;         /* the teacher's files: all but the answers and what only those need */
    Files *helpers;       /* the teacher's modules for a student who brings none of that name */
} Exercise;

typedef struct {
    Files *files;
    GPtrArray *exercises; /* of Exercise */
} Rubric;

/* `names` is a JSON array of the exercises' names. */
Rubric *rubric_new(Files *files, const cJSON *names, GError **error);
void rubric_free(Rubric *rubric);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rubric, rubric_free)

cJSON *rubric_names(const Rubric *rubric);

/* Appends (owned strings) the files that a task file names for grading alone, as written. */
void rubric_scan_extras(const cJSON *task, GPtrArray *names);

/* A FileReader whose root is a Files. */
GBytes *rubric_read(void *files, const char *path, GError **error);
