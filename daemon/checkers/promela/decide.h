/* Decides a check: {"model": PATH} with one of "check", "ltl" and "formula" as in a task file, and
 * perhaps "fair", "defines" (name -> text) and "graded". */
#pragma once

#include "checkers/promela/reading.h"

/* `model` is what reading_load gives for this check. */
bool decide(Job *job, PmlModel *model, const cJSON *check, Verdict *verdict, GError **error);
/* Finds the errors and warnings of its property, and searches nothing. */
bool decide_nothing(Job *job, PmlModel *model, const cJSON *check, Verdict *verdict,
                    GError **error);
