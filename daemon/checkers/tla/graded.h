/* In grading, the first module and the configuration are the teacher's and every other module is a
 * student's. These functions keep a student's text from deciding what the teacher's words mean. */
#pragma once

#include "checkers/checker.h"
#include "checkers/tla/places.h"

/* Before the run. It refuses a property that the teacher's module does not define, and makes that
 * module extend the standard ones whose operators it uses. */
bool tla_graded_guard(TlaSpec *spec, GError **error);

/* After it: marks the evidence as "suspect", with a note, where the search may have been skewed. */
void tla_graded_review(const TlcRun *run, Verdict *verdict);
/* Whether using this operator is one such case. */
bool tla_graded_meddles(const char *operator_name);

/* Whether the property is one that the PlusCal translator defines. */
bool tla_graded_is_generated(const TlaSpec *spec, const char *name);
