/* What a worker remembers from one job for the next, so that work common to many jobs is done once.
 * It is bounded, and no user's job finds what another's left. */
#pragma once

#include "worker/job.h"

Memo *memo_new(void);
void memo_free(Memo *memo);
/* Between jobs: forgets everything if it has grown too large. */
void memo_trim(Memo *memo);

/* What an earlier job with the same user and options kept for this content, or NULL. */
void *memo_find(const Job *job, GBytes *content);
/* The value lives at least until the job ends. */
void memo_keep(const Job *job, GBytes *content, void *value, GDestroyNotify release);
/* Counts memory that a kept value has taken. */
void memo_charge(const Job *job, size_t bytes);
