#include "checkers/ltl_budget.h"

LtlBudget ltl_budget_of(StageClock *clock)
{
    size_t megabytes = stage_limits(clock->job, clock->kind).memory_mb;
    return (LtlBudget){.memory = megabytes << 20, .spent = stage_clock_spent, .data = clock};
}
