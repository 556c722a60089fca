/* A search that asks something about a model, and decides no test. Most end within the quick tier;
 * any other makes its job a long one, and has the limits of a test. */
#pragma once

#include "checkers/grading/behaviour.h"
#include "checkers/grading/promela/variants.h"
#include "checkers/promela/formula.h"
#include "checkers/promela/together/survey.h"

/* A model under one test's definitions. */
typedef struct {
    Job *job;
    const char *path;
    const cJSON *defines; /* as in a check; may be NULL */
    const cJSON *own;     /* the files that variants may change */
    Survey *survey; /* or NULL. While it is asking, every probe only adds to it, and is unknown */
} Specimen;

typedef struct {
    const char *formula; /* NULL for assertions and deadlock */
    Variant variant;
    bool fair;
    bool finite; /* unknown unless each violation of the formula is a finite run */
    bool brief;  /* unfinished unless it ends within the quick tier */
} Probe;

ProbeResult probe_run(const Specimen *specimen, Probe probe);

/* The probes of one task. Each formula is looked for once, and after one search has used up a whole
 * limit the others are brief. */
typedef struct {
    Specimen specimen;
    Survey *survey;
    GHashTable *found; /* defines and formula -> the ProbeResult of prober_find */
    int unfinished;    /* how often that has been the answer */
} Prober;

Prober prober_new(Job *job, Survey *survey);
void prober_clear(Prober *prober);
void prober_turn_to(Prober *prober, const Test *test);
ProbeResult prober_run(Prober *prober, Probe probe);
/* Whether some run satisfies the formula: PROBE_VIOLATED for yes, PROBE_HOLDS for no. */
ProbeResult prober_find(Prober *prober, const char *formula);

/* The model, with `text` (may be NULL) as its formula. NULL if either cannot be read. */
PmlModel *probe_read(const Specimen *specimen, const char *text, Formula *formula);
/* The expression of one of a formula's atoms. */
const PmlExpr *probe_atom(const Formula *formula, unsigned index);
