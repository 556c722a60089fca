/* Runs the LTL library under the limits of a stage:
 *
 *     StageClock clock = stage_clock_start(job, STAGE_TRANSLATE, "ltl_translate");
 *     LtlBudget budget = ltl_budget_of(&clock);
 *     automaton = ltl_translate(formula, &budget, error);
 *     if (!stage_clock_stop(&clock, error)) ...
 */
#pragma once

#include "ltl/budget.h"
#include "worker/stage.h"

/* The clock's time and its stage's memory. The clock must outlive the budget. */
LtlBudget ltl_budget_of(StageClock *clock);
