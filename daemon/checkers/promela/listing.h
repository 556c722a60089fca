/* Lists the tests of a task, each with the check that decide.h reads. */
#pragma once

#include "checkers/promela/reading.h"

bool listing_of_task(const Job *job, const char *path, Plan *plan, GError **error);
/* The job's entry is the model. Unless -D makes a sweep, it is left in *lone as all tests need it.
 */
bool listing_of_model(Job *job, Plan *plan, PmlModel **lone, GError **error);
