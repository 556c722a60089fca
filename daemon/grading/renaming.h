/* Carries a student's formula and traces over to the rubric's predicates. */
#pragma once

#include "ltl/formula.h"
#include "ltl/lasso.h"
#include "spind/json.h"

typedef struct {
    const Ltl *formula; /* in the rubric's pool; NULL if several mappings are possible */
    char *doubt;        /* then: which predicates are in question */
    unsigned *mapping;  /* for each of the student's predicates */
    const LtlPool *target;
} Renaming;

/* A name stands for itself, or else for the only one that differs in letter case, or else for the
 * only one left over. Appends a line to `notes` for each such change. Fails with FAULT_INPUT if the
 * formula uses more predicates than there are. */
bool renaming_find(Renaming *renaming, const Ltl *formula, LtlPool *target, cJSON *notes,
                   GError **error);
void renaming_clear(Renaming *renaming);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Renaming, renaming_clear)

/* A predicate of the rubric that the student does not have is 0 throughout. */
LtlLasso *renaming_apply(const Renaming *renaming, const LtlLasso *lasso);
