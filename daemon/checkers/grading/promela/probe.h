/* A brief search that asks something about a model. It decides no test: what it cannot tell within
 * the quick tier, or at all, is simply unknown. */
#pragma once

#include "checkers/grading/promela/variants.h"
#include "checkers/promela/formula.h"

typedef enum {
    PROBE_UNKNOWN,
    PROBE_UNCHANGED, /* the variant is the model itself, so nothing was searched */
    PROBE_HOLDS,
    PROBE_VIOLATED,
    PROBE_DEADLOCK,
} ProbeResult;

/* A model under one test's definitions. */
typedef struct {
    Job *job;
    const char *path;
    const cJSON *defines; /* as in a check; may be NULL */
    const cJSON *own;     /* the files that variants may change */
} Specimen;

typedef struct {
    const char *formula; /* NULL for assertions and deadlock */
    Variant variant;
    bool fair;
    bool finite; /* unknown unless each violation of the formula is a finite run */
} Probe;

ProbeResult probe_run(const Specimen *specimen, Probe probe);
/* Whether some run satisfies the formula: PROBE_VIOLATED for yes, PROBE_HOLDS for no. */
ProbeResult probe_find(const Specimen *specimen, const char *formula);

/* The model, with `text` (may be NULL) as its formula. NULL if either cannot be read. */
PmlModel *probe_read(const Specimen *specimen, const char *text, Formula *formula);
/* The expression of one of a formula's atoms. */
const PmlExpr *probe_atom(const Formula *formula, unsigned index);
