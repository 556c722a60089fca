/* Catches models that pass a test for the wrong reason, by comparing what they can do with what the
 * reference can. The trial makes a profile of the reference for each test:
 *
 *     macros     the definitions of those that its formula uses
 *     open       the atoms whose value the types do not fix
 *     numbers    those in its atoms that change
 *     goals      runs that the reference has, such as each atom coming and going again and again
 *     guarded    the test fails once no process waits for another
 *     scenes     then, for a model without channels: which atoms hold together
 *     asserts    a run reaches an assertion
 *     final      what holds wherever the reference comes to a halt
 *     company    it has several processes
 *     waits      its deadlock is no wait for something that nothing could bring
 *
 * and doubts.h measures each answer against it. */
#pragma once

#include "checkers/promela/together/survey.h"

/* Gives each of the "resolved" tests in the plan's info its "profile". The plan has the same tests,
 * with checks. */
void profile_tests(Job *job, Plan *plan, Survey *survey);
