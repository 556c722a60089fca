/* An exercise in which the student writes an ltl block. */
#pragma once

#include "checkers/checker.h"

/* Tries the teacher's block, and gives the resolved task file its "yardstick": the "formula",
 * whether it needs "fair" runs, and the "broken" models that it catches. */
bool property_try(Job *job, cJSON *resolved, GError **error);

/* Compares the student's block with that. The findings go into the plan's info, under the keys of a
 * mark in docs/marks.md. */
bool property_examine(Job *job, Plan *plan, GError **error);
