/* What can come next in a simulation, and why the rest cannot. */
#pragma once

#include "checkers/promela/evidence/transcript.h"
#include "checkers/promela/simulation/stepping.h"

/* Gives `into` the lists "choices" and "blocked" of docs/protocol.md. */
void choices_write(const Numbering *numbering, const Walk *walk, const Replay *replay, cJSON *into);
