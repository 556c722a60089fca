/* The teacher's tests of a TLA+ spec. A test of the reference leaves its "profile" in its evidence,
 * and one of an answer is measured against that (tour.h). Where the student's module also defines
 * the properties, a test that passes is run again with the reference's definitions. */
#pragma once

#include "checkers/checker.h"

/* Adds to the checks of the plan what each needs for that. */
void tla_tests_prepare(const Job *job, const Plan *plan, bool of_reference);

bool tla_tests_check(Job *job, Verdict *verdict, GError **error);
