/* Examines a student's formula and tests. The findings go into the plan's info, under the keys of
 * a mark in docs/marks.md; grading/marks.h turns them into a score. */
#pragma once

#include "checkers/checker.h"

/* The job's entry is the student's file, and "rubric" in its spec names the teacher's. */
bool answer_examine(Job *job, Plan *plan, GError **error);
