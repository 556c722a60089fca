/* What model_checker.h does for TLA+, once the tests are listed. */
#pragma once

#include "checkers/checker.h"

bool tla_exercise_try(Job *job, Plan *plan, cJSON *resolved, GError **error);
bool tla_exercise_examine(Job *job, Plan *plan, GError **error);
bool tla_exercise_check(Job *job, Verdict *verdict, GError **error);
