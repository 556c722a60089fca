/* Says in words, and with the values involved, why a statement waits or fails. */
#pragma once

#include "checkers/promela/evidence/view.h"

/* The statements, none of them compound, of which a process at `stmt` must take one next. */
GPtrArray *causes_guards(const PmlStmt *stmt);
/* Whether one of those surely can run (1), surely cannot (0), or may (-1). */
int causes_can_run(View view, const PmlStmt *guard);
/* Why one that is known to be blocked is: "is false, as x is 0". */
char *causes_of_waiting(View view, const Subject *subject, const PmlStmt *guard);
/* NULL unless the process has a `provided` clause that is known to be false. */
char *causes_of_provided(View view, const Subject *subject, const PmlProcess *process);
/* The values that make the expression false: "x is 0 and a[1] is 2". NULL if there are none. */
char *causes_of_value(View view, const Subject *subject, const PmlExpr *expr);
/* For a statement that fails at an index or a division; NULL if the values do not show it. */
char *causes_of_mishap(View view, const Subject *subject, const PmlStmt *stmt);
