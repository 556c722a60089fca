/* The typical wrong formulas for a right one: its mutants, one for each meaning. */
#pragma once

#include "grading/partition.h"
#include "ltl/lasso.h"
#include "ltl/mutate.h"

typedef struct {
    GArray *mutants; /* of LtlMutant; none is equivalent to another or to the right formula */
    Partition *meanings;
    const Ltl *constants[2]; /* the first formulas that mean false and true */
} Mistakes;

/* A trace, and the verdict that a right formula gives it. Neither pointer is owned. */
typedef struct {
    const char *name;
    const LtlLasso *lasso;
    bool expected;
    double points; /* its weight, if it is the teacher's */
} Example;

GArray *examples_new(void);

Mistakes *mistakes_new(const Ltl *right, const Ltl *assume, const LtlBudget *budget,
                       GError **error);
void mistakes_free(Mistakes *mistakes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mistakes, mistakes_free)

/* Sets *misconception to that of the mutant which means the same as `answer`, or to NULL. */
bool mistakes_explain(Mistakes *mistakes, const Ltl *answer, const LtlBudget *budget,
                      const char **misconception, GError **error);
/* The mutants (const LtlMutant *) that give every Example its expected verdict. So that guessing
 * earns nothing, a mutant also survives if it shares the mistake of a test that was `mislabelled`;
 * those Examples (may be NULL) hold the right verdict. */
GPtrArray *mistakes_surviving(const Mistakes *mistakes, const GArray *examples,
                              const GArray *mislabelled, const LtlBudget *budget, GError **error);
/* Sets *exposing to the first Example that the formula gets wrong, or to NULL. */
bool examples_expose(const GArray *examples, const Ltl *formula, const LtlBudget *budget,
                     const Example **exposing, GError **error);
