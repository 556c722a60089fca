/* Lists the tests of a task, each with the check that decide.h reads. */
#pragma once

#include "checkers/checker.h"
#include "checkers/promela/reading/model.h"

/* What every check of this model starts as. */
cJSON *listing_check(const Job *job, const char *path);
bool listing_of_task(const Job *job, const char *path, Plan *plan, GError **error);
void listing_of_model(const Job *job, const Model *model, Plan *plan);
