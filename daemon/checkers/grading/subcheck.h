/* Has the checker of a model's language do a part of a job. */
#pragma once

#include "checkers/checker.h"

const Checker *subcheck_language(const Job *job);

/* Lists the tests, and decides none of them. */
bool subcheck_open(Job *job, Plan *plan, GError **error);

/* Decides a check other than the job's own. A job may make several: a quick job that is postponed
 * starts over, and in a long one each check gets its own quick attempt. */
bool subcheck_run(Job *job, const cJSON *check, Verdict *verdict, GError **error);
