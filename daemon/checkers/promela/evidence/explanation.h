/* The notes that say why a counterexample ends as it does. */
#pragma once

#include "checkers/promela/evidence/transcript.h"
#include "checkers/promela/search/pan.h"

/* `failing` is the model's statement at which pan met an error, or NULL. */
void explain_ending(const Pan *pan, const Replay *replay, const PmlStmt *failing, Verdict *verdict);
/* For a cycle: who is left out of it, and what weak fairness would change. It may search again, so
 * it comes last, and fails only if the job must stop. */
bool explain_cycle(const Pan *pan, const Replay *replay, Verdict *verdict, GError **error);
/* Asks the property's survey what that will want to know. */
void explain_ask(const Property *property);
