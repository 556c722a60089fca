/* Turns the states that TLC prints into a counterexample (docs/evidence.md). */
#pragma once

#include "checkers/tla/places.h"

#define TLA_KEPT_STEPS 2000 /* of a longer behaviour, the first half and the last are kept */

/* The steps from the first printed state to the last. */
gint64 tla_behaviour_length(const TlcOutput *output);
/* NULL if TLC printed no state. */
cJSON *tla_behaviour(const TlcRun *run);
