/* Which of a formula's atoms can hold together. `2 == floor` and `floor == 2` always do, and
 * `floor == 1` never does with either. */
#pragma once

#include "checkers/promela/formula.h"

/* `[] (the combinations that some values of the variables give)`, in the formula's pool. */
const Ltl *atoms_possible(const Formula *formula);

/* Whether one part of the formula reads only variables, elements and probes that another does. */
bool atoms_read_no_more(const Formula *formula, const Ltl *first, const Ltl *second);
