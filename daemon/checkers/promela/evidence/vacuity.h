/* Finds a formula that holds only because what it speaks of never happens. */
#pragma once

#include "checkers/promela/formula.h"

/* For a formula that holds: a brief search for each `[] (trigger -> ...)` among its conjuncts. Adds
 * notes, sets `vacuous` if that of the whole formula never happens, and fails only if the job must
 * stop. */
bool vacuity_note(Job *job, const Formula *formula, bool fair, Verdict *verdict, bool *vacuous,
                  GError **error);
