/* Sorts a class's wrong formulas by meaning. */
#pragma once

#include "ltl/budget.h"
#include "spind/json.h"

/* `question` has the exercise's "predicates" and "assume", and the distinct "answers". Returns for
 * each answer the index of the first that is known to be equivalent, which may be itself. */
cJSON *meanings_classify(const cJSON *question, const LtlBudget *budget);
