/* Writes formulas without temporal operators as Promela expressions. */
#pragma once

#include "ltl/formula.h"

/* Writing stops soon after the text has passed this many bytes. */
#define PROMELA_MAX_BYTES ((size_t)16 << 20)

/* Appends an expression that is true exactly when FORMULA is (or, if NEGATED, is not). Operands
 * keep their order, so `i < 3 && a[i]` still protects the index. ATOMS may be NULL, or replace the
 * atoms' text. */
void promela_append_condition(GString *text, const Ltl *formula, bool negated,
                              const char *const *atoms);

/* Appends an expression with the same int value as FORMULA, which holds no probe. */
void promela_append_value(GString *text, const Ltl *formula, const char *const *atoms);

/* Probes are empty(), nempty(), full() and nfull(). SPIN allows them only under && and ||. */
bool promela_has_probe(const Ltl *formula);
