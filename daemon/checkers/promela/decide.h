/* Decides a check: {"model": PATH} with one of "check", "ltl" and "formula" as in a task file, and
 * perhaps "fair", "defines" (name -> text) and "graded". */
#pragma once

#include "checkers/checker.h"
#include "checkers/promela/reading/model.h"

Model *decide_load(Job *job, const cJSON *check, GError **error);
/* `model` is what decide_load gives for this check. */
bool decide(Job *job, Model *model, const cJSON *check, Verdict *verdict, GError **error);
