/* Shrinks an automaton without changing its language. */
#pragma once

#include "ltl/buchi.h"

/* Returns a copy with arrays of its own and the same alphabet. States of ORIGINAL that lie on no
 * cycle cease to be accepting. */
LtlBuchi reduce_automaton(LtlBuchi *original);
