#include "checkers/trace/automaton.h"

#include "checkers/ltl_budget.h"

#define MEMORY_FOR_ATTEMPT ((size_t)32 << 20)

typedef struct {
    StageClock *stage;
    StageClock attempt;
} Clocks;

static bool either_spent(void *data)
{
    Clocks *clocks = data;
    return stage_clock_spent(&clocks->attempt) || stage_clock_spent(clocks->stage);
}

LtlBuchi *trace_automaton_of(const TraceTranslation *translation, StageClock *clock, GError **error)
{
    LtlBudget budget = ltl_budget_of(clock);
    Clocks clocks = {.stage = clock};
    if (translation->patience > 0) {
        clocks.attempt = stage_clock_start(clock->job, clock->kind, clock->what);
        clocks.attempt.cpu_allowed = translation->patience;
        budget = (LtlBudget){MIN(budget.memory, MEMORY_FOR_ATTEMPT), either_spent, &clocks};
    }
    const Ltl *negation = ltl_not(translation->formula);
    return translation->lassos ? ltl_translate_for(negation, translation->lassos,
                                                   translation->count, &budget, error)
                               : ltl_translate(negation, &budget, error);
}
