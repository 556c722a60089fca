/* Splits a goal into the ways of meeting it: what holds now, and what is left for the next moment.
 *
 * A run must not put off the right side of a U for ever. It attends to the U goals in the order of
 * their ids: a step tells only the first one, from a given id on, that it puts off. So n fairness
 * premises cost n + 1 steps and not one for each subset. */
#pragma once

#include "ltl/automata/goal.h"

#define NOTHING_AWAITED UINT_MAX

typedef struct {
    Goal *next;
    Bdd guard;
    unsigned awaited; /* the id of that U goal, or NOTHING_AWAITED */
} Step;

typedef struct Expansion {
    struct Expansion *other; /* of the same goal */
    unsigned from;
    unsigned count;
    Step steps[];
} Expansion;

typedef struct {
    Goals *goals;
    Bdd letters;   /* those that can occur */
    GArray *stack; /* Step: the lists in the making */
} Expander;

/* The result lives as long as the goals. */
const Expansion *expand_goal(Expander *expander, Goal *goal, unsigned from);
