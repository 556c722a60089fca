/* Changes a model's tree so that a search tells what its parts are good for. */
#pragma once

#include "promela/tree.h"
#include "spind/json.h"

typedef enum {
    VARIANT_NONE,
    VARIANT_UNSYNCHRONISED, /* no process waits for another, or for a channel */
    VARIANT_FORGETFUL,      /* the same, and each assignment to a global may be left out */
    VARIANT_NO_END_LABELS,
    VARIANT_FAILING, /* each assertion fails */
    VARIANT_HOPEFUL, /* a wait passes if nothing in the model could ever end it */
    VARIANT_MUTANT,  /* one guard, assignment or send is dropped */
} VariantKind;

typedef struct {
    VariantKind kind;
    int mutant; /* which statement, from 0 */
} Variant;

/* Only the statements in the files that `own` lists are changed. Returns how many were. */
unsigned variant_apply(PmlModel *model, Variant variant, const cJSON *own);

/* Whether the token comes from one of those files. */
bool variant_is_own(const PmlModel *model, const PmlToken *token, const cJSON *own);
