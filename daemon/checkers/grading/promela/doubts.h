/* Measures an answer against the profiles of profile.h. */
#pragma once

#include "checkers/promela/together/survey.h"

/* Gives the plan's info its "doubts": from the name of each test whose success would prove nothing
 * about this answer, to one sentence that says why. */
void doubts_about(Job *job, Plan *plan, Survey *survey);
