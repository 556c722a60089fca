/* Decides a check: {"model": PATH} with one of "check", "ltl" and "formula" as in a task file, and
 * perhaps "fair", "defines" (name -> text) and "graded". */
#pragma once

#include "checkers/promela/together/survey.h"

/* `model` is what reading_load gives for this check. `survey` may be NULL. */
bool decide(Job *job, PmlModel *model, const cJSON *check, Survey *survey, Verdict *verdict,
            GError **error);
/* Asks the survey what `decide` will want to know. Returns the check's own question, or NULL. */
const SurveyEntry *decide_ask(Job *job, PmlModel *model, const cJSON *check, Survey *survey);
/* Finds the errors and warnings of its property, and searches nothing. */
bool decide_nothing(Job *job, PmlModel *model, const cJSON *check, Verdict *verdict,
                    GError **error);
