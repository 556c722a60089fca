/* Checks one exercise of a rubric, which is the job's entry, and describes it in the plan's info.
 */
#pragma once

#include "checkers/checker.h"

/* Fails for a reference that is constant or gets one of its own tests wrong. Models are tried by
 * model_checker.h. */
bool rubric_validate(Job *job, Plan *plan, GError **error);
/* Also lists the mutants that pass the teacher's tests ("survivors"), and tests that would catch
 * them ("proposals"). */
bool rubric_review(Job *job, Plan *plan, GError **error);
