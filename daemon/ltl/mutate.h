/* The wrong formulas that learners typically write in place of a right one. */
#pragma once

#include "ltl/budget.h"
#include "ltl/formula.h"

/* The strings are static. */
typedef struct {
    const Ltl *formula;        /* in the pool of the original */
    unsigned group;            /* 1 to 11, as listed in docs/ltl.md */
    const char *rule;          /* a stable id, such as "implicit-always" */
    const char *misconception; /* one line for a student; it quotes no formula of the task */
} LtlMutant;

/* Applies each rule at each position, one at a time. Returns an array of LtlMutant, ordered by
 * group. They differ in structure from each other and from FORMULA, but some may be equivalent:
 * the caller merges those. */
GArray *ltl_mutants(const Ltl *formula, const LtlBudget *budget, GError **error);
