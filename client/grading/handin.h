/* A student's hand-in, with the tasks that run its public tests and the student's own. */
#pragma once

#include "daemon/submission.h"

typedef struct {
    gboolean dry_run, afresh;
    const char *code_page;
} HandinOptions;

/* Fills `contents` with the "answers" and "other_files" that now count, the "problems" of the
 * exercises that have no usable answer, and the files that were "left_out". */
Submission *handin_prepare(Client *client, const char *name, const char *const *paths,
                           const HandinOptions *options, cJSON *contents, GError **error);
