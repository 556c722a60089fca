/* A depth-first hunt for violations that lie too deep for a breadth-first search. It remembers a
 * state by two bits, so it may skip some: it can find a violation, but never rule one out.
 *
 * Round 0 takes successors in the model's own order. Each later round shuffles them anew, and has
 * another limit on its depth. What a dive does depends on its rounds and efforts alone. */
#pragma once

#include "explore/path.h"
#include "explore/scout.h"

typedef struct Dive Dive;

/* Takes the rounds `first_round`, `first_round + round_step` and so on. NULL without memory. */
Dive *dive_new(Allowance *allowance, size_t memory, unsigned first_round, unsigned round_step);
void dive_free(Dive *dive);
/* Goes on until dive_effort has grown by `effort`. Returns the way to a violation, or NULL. Any
 * thread's scout will do, if its batch is empty. */
Path *dive_continue(Dive *dive, Scout *scout, uint64_t effort);
/* The states expanded so far. One with many successors counts as several. */
uint64_t dive_effort(const Dive *dive);
/* The greatest depth so far. */
uint64_t dive_depth(const Dive *dive);
