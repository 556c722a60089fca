/* Formulas as one line of text, which ltl_parse() reads back as the same formula. Free it. */
#pragma once

#include "ltl/formula.h"

/* With only the parentheses that are needed. */
char *ltl_print(const Ltl *formula);

/* With parentheses around every operand that has an operator: `([] a) -> (b U c)`. */
char *ltl_print_grouped(const Ltl *formula);

/* Like ltl_print(), but cut to at most LIMIT characters, the last of them an ellipsis. */
char *ltl_print_short(const Ltl *formula, unsigned limit);
