/* Has spin replay a trail, to learn its steps and values. */
#pragma once

#include "checkers/promela/search/pan.h"

/* The counterexample for pan->report. *place becomes the "FILE:LINE" of its last step, or NULL. */
cJSON *replay_trail(const Pan *pan, GBytes *trail, char **place, GError **error);
/* Whether the claim took the last step. */
bool replay_ends_in_claim(GBytes *trail);
