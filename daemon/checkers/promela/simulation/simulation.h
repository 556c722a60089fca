/* One run of a model: along a route, and then at random. */
#pragma once

#include "checkers/promela/reading.h"

/* `asked` and `reply` are those of the "simulate" request in docs/protocol.md. The verdict gets the
 * run as its counterexample, and is violated or an error if the run ends so. */
bool simulate(Job *job, PmlModel *model, const cJSON *asked, Verdict *verdict, cJSON *reply,
              GError **error);
