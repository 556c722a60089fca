/* Writes a plain model as text, with one statement on each line. So a line that SPIN or pan names
 * leads back to a node of the tree. */
#pragma once

#include "promela/plain/plain.h"

/* In the text for tools, each format of a printf is "@LINE %d %d\n". */
#define PML_PRINT_MARK '@'

/* There the name of a variable that starts as a channel of one bit ends so, and no other does. */
#define PML_BIT_CHANNEL_SUFFIX "PmlBit"

typedef enum {
    /* spin copies names and strings into C and into its output. So each name gets a suffix, which
     * keeps it from meeting one of pan's (an unread `noasserts` would turn assertions off), and
     * nothing that a model prints can pass for a step or a verdict. */
    PML_FOR_TOOLS,
    /* The user's own names and strings, and the place of each statement in a comment. It has the
     * same transitions, so a trail of the one replays on the other. */
    PML_FOR_PEOPLE,
} PmlAudience;

typedef struct {
    const PmlToken *token;     /* where the line came from; NULL if from nowhere */
    const PmlProcess *process; /* or NULL */
    const PmlStmt *stmt;       /* or NULL */
    const PmlStmt *d_step;     /* the one that the line is a part of, or NULL */
    bool atomic;               /* it lies in an atomic sequence, */
    bool uninterrupted;        /* and another of its statements comes before it */
} PmlLine;

typedef struct {
    GString *text;
    GArray *lines;         /* of PmlLine */
    GHashTable *names;     /* printed name -> the user's */
    GHashTable *variables; /* printed "name", or "process:name" for a local -> PmlVariable */
} PmlListing;

/* With `discounts_claim`, `_nr_pr` is written as one less, since pan counts a claim. */
PmlListing *pml_print(const PmlPlain *plain, PmlAudience audience, bool discounts_claim);
void pml_listing_free(PmlListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PmlListing, pml_listing_free)

/* From 1. A line that the text does not have is one from nowhere. */
const PmlLine *pml_line(const PmlListing *listing, guint64 number);
