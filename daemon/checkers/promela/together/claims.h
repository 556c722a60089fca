/* Puts the texts of our own claims together, as spin/parallel/question.h wants them. */
#pragma once

#include <glib.h>

/* A claim that has each of `claims` as a part. */
char *claims_side_by_side(const GPtrArray *claims);

/* Of the claims of invariants, one claim that fails where any of them does. */
char *claims_of_invariants(const GPtrArray *claims);
/* The index of the invariant that a search's message is about, or -1. */
int claims_broken_invariant(const char *message);
