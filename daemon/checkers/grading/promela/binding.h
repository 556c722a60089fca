/* Lets a student's macros stand for the names that a test observes. */
#pragma once

#include "checkers/checker.h"
#include "promela/tree.h"

/* From each macro that the model's formula names to its definition. */
cJSON *binding_macros(const PmlModel *model);

/* Expands each test's formula if all of its macros are harmless, so that they raise no suspicion.
 * One is harmless if it is the reference's own, if it only gives a variable another name, or if the
 * task lists it under "bind". A test that needs such a macro and lacks it becomes an ERROR. */
void binding_apply(Job *job, const Plan *plan);
