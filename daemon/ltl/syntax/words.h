/* Names that are operators, and advice on names that are nothing. */
#pragma once

#include "ltl/formula.h"

/* Whether NAME is an operator or a constant. A name that the pool declares is none, except for
 * X, U, W and V, which the parser tells apart by their place. */
bool words_operator(const LtlPool *pool, const char *name, LtlOp *op);

/* Whether NAME is an undeclared run of unary operators, like `GF`. */
bool words_is_run(const LtlPool *pool, const char *name);
LtlOp words_letter_operator(char letter);

/* What the writer of the undeclared NAME probably meant, or NULL. Free it. */
char *words_cure(const LtlPool *pool, const char *name);

/* The same, but only for declared names and operators that ran together: `Xa` and `aUb`. */
char *words_cure_spaces(const LtlPool *pool, const char *name);
