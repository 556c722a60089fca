/* The files of a hand-in: those that the student names, laid over their last hand-in. */
#pragma once

#include "spind/course/answers.h"

typedef struct {
    Files *files;    /* all that counts from now on */
    Files *fresh;    /* those of them that were named now */
    cJSON *left_out; /* "file" and "detail" of each that was named but cannot be kept */
    cJSON *problems; /* by exercise: the answer_describe of one that was named but cannot be read */
} HandinFiles;

/* An earlier file stays unless a new one replaces it, by its path or as the answer to the same
 * exercise. Files that answer nothing are kept as far as the limits allow. `earlier` is changed. */
HandinFiles handin_files_merge(const Rubric *rubric, Work *work, Files *earlier);
void handin_files_clear(HandinFiles *handin);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HandinFiles, handin_files_clear)
