/* An exercise in which the student defines a TLA+ property, which is judged by its behaviour. */
#pragma once

#include "checkers/checker.h"

/* Tries the teacher's definition, and gives the resolved task file its "yardstick". */
bool tla_property_try(Job *job, const Plan *plan, cJSON *resolved, GError **error);

/* The findings go into the plan's info, under the keys of a mark in docs/marks.md. At hand-in
 * there is no yardstick, and the property is only read. */
bool tla_property_examine(Job *job, Plan *plan, GError **error);
