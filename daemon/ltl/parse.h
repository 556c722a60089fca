/* Reads formulas in the syntax of docs/ltl.md. */
#pragma once

#include "ltl/formula.h"

#define LTL_MAX_TEXT_BYTES 262144
#define LTL_MAX_OPERATORS 10000
#define LTL_MAX_NESTING 500

/* Parses TEXT over the pool's predicates or, in a Promela pool, as a macro-expanded ltl block.
 * Fails with FAULT_SYNTAX ("column 7: ..." or "line 2, column 7: ...") or, past one of the limits
 * above, FAULT_LIMIT. Arithmetic that some values of the predicates leave undefined (`a / b`) is
 * refused here, so no later step can meet it.
 * *SURPRISING (may be NULL) tells that the grouping could surprise, as in `a -> b -> c`: show the
 * user ltl_print_grouped() then. */
const Ltl *ltl_parse(LtlPool *pool, const char *text, bool *surprising, GError **error);
/* For a formula within a larger text. A syntax error names no place, and sets *FAULT_AT to its
 * offset in bytes. */
const Ltl *ltl_parse_part(LtlPool *pool, const char *text, bool *surprising, size_t *fault_at,
                          GError **error);

/* Whether NAME can be a predicate: letters of any script, digits, `_` and `$`, no digit first. */
bool ltl_is_name(const char *name);
