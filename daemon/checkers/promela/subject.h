/* What one search is about: the plain model in which pan can report nothing but the property in
 * question, and which of SPIN's short cuts are sound for it. */
#pragma once

#include "checkers/promela/reading.h"
#include "promela/analysis/effects.h"
#include "promela/analysis/features.h"
#include "promela/plain/print.h"

typedef enum { GOAL_SAFETY, GOAL_LTL, GOAL_NEVER, GOAL_ACCEPTANCE, GOAL_PROGRESS } Goal;

typedef struct Survey Survey;

typedef struct {
    Goal goal;
    bool fair;
    bool graded;             /* a class does not wait for a search that only explains */
    bool simulated;          /* no search, but one run */
    const PmlProcess *claim; /* GOAL_LTL: ours; GOAL_NEVER: the user's */
    bool claim_cycles;       /* GOAL_LTL: a violation may need an infinite run */
    bool counts_steps;       /* GOAL_LTL: the formula has X or timeout */
    bool invariant; /* GOAL_LTL: the formula is `[]` and a condition that can go either way */
    const char *claim_text; /* GOAL_LTL: it lives as long as the model */

    Survey *survey; /* that may know the answer; or NULL */
    /* The claim of a verifier that serves other properties too, or NULL. The model's statements
     * then become the same transitions for all of them. */
    const PmlProcess *company;
} Property;

typedef struct {
    PmlModel *model;
    Property property; /* as it was asked for */
    Goal goal;
    PmlFeatures features; /* of the model and the claim */
    const PmlPlain *plain;
    PmlListing *listing; /* the text that spin reads */
    PmlSharing *sharing;

    bool cycles;          /* pan must look for cycles */
    bool fair;            /* only with `cycles` */
    bool reducible;       /* pan's partial-order reduction is sound */
    bool sees_steps;      /* the claim may count steps, or someone reads where a process stands */
    bool every_step;      /* merged statements would change the verdict */
    bool every_value;     /* so would forgetting the locals that SPIN takes for dead */
    bool has_remote;      /* a remote reference, such as p@label */
    bool claim_times_out; /* the claim reads `timeout` */
    bool discounts_claim; /* `_nr_pr` is written as one less */
} Subject;

/* The model must outlive it. The verdict gets the diagnostics of a failure. */
Subject *subject_new(Job *job, PmlModel *model, const Property *property, Verdict *verdict,
                     GError **error);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

/* These take a line of the listing, as spin and pan name it. */
/* NULL if it has none. */
const PmlStmt *subject_statement(const Subject *subject, guint64 line);
/* Whether its step touches nothing that another process or the claim can change or see. The place
 * where a process stands is not counted. */
bool subject_is_private(const Subject *subject, guint64 line);
/* The user's "FILE:LINE", "formula", or the model's name. */
char *subject_place(const Subject *subject, guint64 line);
