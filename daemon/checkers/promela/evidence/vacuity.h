/* Finds a formula that holds only because what it speaks of never happens. */
#pragma once

#include "checkers/promela/formula.h"
#include "checkers/promela/subject.h"

/* For a formula that holds: a brief search for each `[] (trigger -> ...)` among its conjuncts. Adds
 * notes, makes a graded verdict suspect if the whole formula is vacuous, and fails only if the job
 * must stop. */
bool vacuity_note(Job *job, const Formula *formula, const Property *property, Verdict *verdict,
                  GError **error);
