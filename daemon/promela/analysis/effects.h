/* What a statement reads and writes, and when it can be executed. */
#pragma once

#include "promela/tree.h"

bool pml_has_rendezvous(const PmlModel *model);

/* The statement that a process stands at before this one, once braces are looked through. */
const PmlStmt *pml_leading(const PmlStmt *stmt);
/* The `else` that the sequence opens with, in braces or, if `nested`, among inner options; or NULL.
 */
const PmlStmt *pml_opening_else(const PmlSequence *sequence, bool nested);
/* For a statement that holds no other. */
bool pml_can_block(const PmlStmt *stmt);
/* The condition under which a statement of a plain model can start; NULL if it always can. */
PmlExpr *pml_guard_of(PmlSource *source, const PmlStmt *stmt);

/* The first whole reference that passes the test: of `a[i].f` that and `i`, but not `a[i]`. */
const PmlExpr *pml_find_reference(const PmlExpr *expr, PmlExprTest *test, void *data);
/* The same among the indices of a reference alone. */
const PmlExpr *pml_find_in_indices(const PmlExpr *reference, PmlExprTest *test, void *data);
/* A PmlExprTest for references: whether it can be a part of `other`, or the reverse. */
bool pml_may_overlap(const PmlExpr *reference, void *other);
/* Whether it reads something shared in a place where SPIN does not look, when it decides what may
 * be merged or reduced: the index of a local, the argument of a `run`, or an `eval`. */
bool pml_hides_shared(const PmlExpr *expr);

/* Who touches each variable of these processes, a claim among them. */
typedef struct PmlSharing PmlSharing;
PmlSharing *pml_sharing_new(PmlProcess *const *processes, unsigned count);
void pml_sharing_free(PmlSharing *sharing);
/* Whether a statement, with all those in it, touches only variables that no other process or claim
 * can touch, or that nobody writes. */
bool pml_is_private(const PmlSharing *sharing, const PmlStmt *stmt);
