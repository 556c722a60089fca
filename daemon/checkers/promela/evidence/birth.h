/* The first values of a process that `run` starts, which spin's replay does not list. */
#pragma once

#include "checkers/promela/evidence/view.h"

typedef void BirthVisit(const char *name, const char *value, void *data);
/* Gives the new process its parameters and initial values, and visits each of those. */
void birth_by_run(State *state, int parent, const PmlExpr *run, BirthVisit *visit, void *data);
