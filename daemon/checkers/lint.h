/* Finds what is wrong with a task without a search. */
#pragma once

#include "checkers/checker.h"

/* Gives the reply "diagnostics", as in docs/evidence.md, and "partial" if the checker can read
 * only the form of the task. */
bool lint_task(Job *job, const Checker *checker, cJSON *reply, GError **error);
