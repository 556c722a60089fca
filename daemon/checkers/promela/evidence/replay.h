/* Has spin replay a trail, to learn its steps and values. */
#pragma once

#include "checkers/promela/evidence/transcript.h"
#include "checkers/promela/search/pan.h"

#define REPLAY_WITHOUT_C "values are left out: SPIN's replay does not run embedded C"

/* Fills `replay`, which starts zeroed, for pan->report. */
bool replay_trail(const Pan *pan, GBytes *trail, Replay *replay, GError **error);
/* Whether the replay ends in the violation that pan reported. */
bool replay_confirms(const Pan *pan, const Replay *replay);
/* Whether the claim took the last step. */
bool replay_ends_in_claim(GBytes *trail);
/* The statement at which the trail's last move met a run-time error, which spin's replay may not
 * get as far as; or NULL. */
const PmlStmt *replay_erring_statement(const Pan *pan, GBytes *trail);
