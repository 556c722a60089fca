/* Decides whether formulas hold on lassos. */
#pragma once

#include "ltl/formula.h"
#include "ltl/lasso.h"
#include "worker/job.h"

typedef struct {
    const Ltl *formula;
    const LtlLasso *lasso; /* over the atoms of the formula's pool */

    bool holds;
    GError *error; /* if set, there is no answer: a limit, or pan and the evaluator differ */
} TraceQuestion;

/* An empty array of TraceQuestion, which frees their errors. */
GArray *trace_questions_new(void);
void trace_questions_add(GArray *questions, const Ltl *formula, const LtlLasso *lasso);

/* Answers by pan, checked against the evaluator; with the job's option "direct", by the evaluator
 * alone. Neighbours with one formula share its automaton, and one pan process serves many formulas,
 * so ask all at once. Fails if the tools are missing or broken, or if the job is cancelled or
 * postponed; `error` must not be NULL. */
bool trace_decide(Job *job, GArray *questions, GError **error);
