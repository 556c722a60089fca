/* Measures an answer against the profiles of profile.h. */
#pragma once

#include "checkers/checker.h"

/* From the name of each test whose success would prove nothing about this answer, to one sentence
 * that says why. */
cJSON *doubts_about(Job *job, const Plan *plan);
