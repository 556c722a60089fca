/* Prints an automaton as a never claim for stock SPIN.
 *
 * The claim reads the model's initial state as t=0 and holds no assert(). From a sink it runs to
 * its closing brace, which pan reports as "end state in claim reached"; any other match is an
 * "acceptance cycle", so run pan with -a. Unless the formula has_next, the claim's language is
 * stutter-invariant and suits partial-order reduction. */
#pragma once

#include "ltl/buchi.h"

typedef struct {
    const char *name;         /* `never NAME {`; NULL for none */
    const char *label_prefix; /* labels are PREFIX7 and accept_PREFIX7; NULL means "S" */
    const char *const *atoms; /* Promela text for each atom of the pool; NULL for its own text */
} LtlClaimStyle;

/* Returns the text, which the caller frees. FAULT_LIMIT if it would be too long for SPIN. */
char *ltl_claim(const LtlBuchi *buchi, const LtlClaimStyle *style, GError **error);
