/* The system headers that pan.c includes, as one file in the tool cache. Finding and reading them
 * one by one is a quarter of tcc's time. */
#pragma once

#include "worker/job.h"

/* As Checker.prepare. It never fails, since a verifier compiles without the prelude too. */
bool prelude_prepare(Job *job, GError **error);
/* For `-include`. NULL if there is none. */
char *prelude_path(Job *job);
