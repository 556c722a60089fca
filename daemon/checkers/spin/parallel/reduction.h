/* Partial-order reduction in two phases (Nalumasu and Gopalakrishnan). Every stored state is
 * expanded in full. After each step, a process that stands at an eager place goes on at once, and
 * the states on its way are not stored.
 *
 * A place is eager if no other process and no claim can tell when, or whether, its options are
 * taken. Moving such a step earlier changes nothing that is observed, so assertions, deadlocks,
 * unreached code, formulas without X and weak fairness are all kept. The choice depends on the
 * model's state alone, never on the claim's, the stack or another thread.
 *
 * A send or receive counts too while its channel has room or a message, if the process is alone at
 * that end of it: see ownership.h. */
#pragma once

#include "checkers/spin/parallel/chart.h"

/* Sets PLACE_EAGER, PLACE_LOOPS and PLACE_TRANSFERS, and what follows from them. */
void reduction_mark(Chart *chart, bool cycles, bool fair);
/* After places have lost those traits. */
void reduction_note_places(Chart *chart);
