/* What one search is about: the model cut down and rewritten so that pan can report nothing but
 * the property in question, and which of SPIN's short cuts are sound for it. */
#pragma once

#include "checkers/promela/reading/model.h"

/* What `_nr_pr` becomes where pan runs a claim, spelt as spin prints it. */
#define SUBJECT_PROCESS_COUNT "(_nr_pr-1)"

typedef enum { GOAL_SAFETY, GOAL_LTL, GOAL_NEVER, GOAL_ACCEPTANCE, GOAL_PROGRESS } Goal;

typedef struct {
    Goal goal;
    bool fair;
    const Block *never; /* GOAL_NEVER */
    const char *claim;  /* GOAL_LTL: our never claim */
    const char *place;  /* GOAL_LTL: where the formula stands, for messages */
    bool claim_cycles;  /* GOAL_LTL: a violation may need an infinite run */
    bool counts_steps;  /* GOAL_LTL: the formula has X or timeout */
} Property;

typedef struct {
    Model *model;
    Goal goal;
    GArray *tokens;      /* of Token */
    unsigned claim_file; /* the Token.file of our own claim: one past the model's files */
    char *place;

    bool cycles;          /* pan must look for cycles */
    bool fair;            /* only with `cycles` */
    bool reducible;       /* partial-order reduction is sound */
    bool every_step;      /* merged statements or forgotten locals would change the verdict */
    bool has_remote;      /* a remote reference, such as p@label */
    bool claim_times_out; /* the claim reads `timeout` */
    bool discounts_claim; /* holds SUBJECT_PROCESS_COUNT */
} Subject;

#define subject_tokens(subject) (&g_array_index((subject)->tokens, Token, 0))

/* The model must outlive it. */
Subject *subject_new(const Job *job, Model *model, const Property *property, GError **error);
void subject_free(Subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Subject, subject_free)

/* "FILE:LINE", or the formula's place for a token of our claim. */
char *subject_place(const Subject *subject, unsigned file, unsigned line);
