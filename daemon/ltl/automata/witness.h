/* Looks for a trace on which a formula holds. */
#pragma once

#include "ltl/formula.h"
#include "ltl/lasso.h"
#include "ltl/meter.h"

/* NULL if there is none, or if the meter has stopped. The prefix is never empty. */
LtlLasso *witness_find(const Ltl *formula, Meter *meter);
