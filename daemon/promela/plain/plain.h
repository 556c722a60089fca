/* A plain model means what the user's means, and holds only Promela that SPIN reads rightly.
 * docs/promela.md lists each misreading and what is written in its place. */
#pragma once

#include "promela/tree.h"

/* What the search is for. */
typedef struct {
    const PmlProcess *claim;   /* or NULL */
    const PmlProcess *company; /* another claim, whose labels are watched too; or NULL */
    bool keeps_trace;
    bool keeps_assertions;   /* the model's; those of the claim always count */
    bool keeps_accept;       /* the model's `accept` labels */
    bool keeps_claim_accept; /* and the claim's */
    bool keeps_progress;
    bool keeps_exclusive; /* xr and xs */
    bool every_step;      /* SPIN will neither merge nor reduce, and steps are counted */
} PmlPurpose;

typedef struct {
    const PmlModel *model;
    PML_LIST(PmlUnit) units;        /* the claim comes last */
    PML_LIST(PmlProcess) processes; /* their variables of our own have no token */
    PmlVariables indices;           /* globals of our own, each of which holds 0, 1, 2, ... */
} PmlPlain;

/* The one of plain->indices that is as long as the array, or NULL. */
const PmlVariable *pml_indices_for(const PmlPlain *plain, const PmlVariable *array);

/* It lives in the model's memory. Fails, as the functions of read.h do, only for what has no plain
 * form. */
PmlPlain *pml_make_plain(PmlModel *model, const PmlPurpose *purpose, const LtlBudget *budget,
                         GPtrArray *report, GError **error);
