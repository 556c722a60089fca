/* Finds what is wrong with a task without a search. */
#pragma once

#include "checkers/checker.h"

/* Gives the reply "diagnostics", as in docs/evidence.md, and "partial" if the checker can read
 * only the form of the task. A request with "shown" also gets the "verdicts" of traces. */
bool lint_task(Job *job, const Checker *checker, cJSON *reply, GError **error);
/* The reply for a task that no checker could be found for. Takes the error. */
Message *lint_unreadable(const Job *job, GError **error);
