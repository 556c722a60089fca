/* Translates a formula into the automaton of its violations. */
#pragma once

#include "ltl/buchi.h"
#include "worker/stage.h"

typedef struct {
    const Ltl *formula;
    const LtlLasso *const *lassos; /* if set, the automaton need be right for these alone */
    size_t count;
    double patience; /* if set, it gives up after these CPU seconds, or a little memory */
} TraceTranslation;

/* Fails with FAULT_LIMIT when patience, the clock's time or its stage's memory runs out. */
LtlBuchi *trace_automaton_of(const TraceTranslation *translation, StageClock *clock,
                             GError **error);
