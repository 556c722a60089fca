/* Goals are the translator's form of formulas: negations pushed into guards, && and || over sorted
 * sets, simplified, and each held once. */
#pragma once

#include "ltl/automata/alphabet.h"

typedef enum {
    GOAL_ALL, /* the guard and all parts; without parts, a plain condition */
    GOAL_ANY, /* the guard or any part */
    GOAL_NEXT,
    GOAL_UNTIL, /* parts[0] U parts[1]; `<> p` is `true U p` */
    GOAL_WEAK_UNTIL,
    GOAL_RELEASE, /* `[] p` is `false V p` */
} GoalKind;

typedef struct Goal Goal;

struct Goal {
    GoalKind kind;
    Bdd guard;
    unsigned count;
    Goal **parts;
    unsigned id;          /* above those of its parts; from 1 */
    unsigned first_until; /* the range of ids of the U goals that bear on the present moment */
    unsigned last_until;
    bool eventual;                /* equivalent to `<> goal` */
    bool universal;               /* equivalent to `[] goal` */
    bool absorbed;                /* a mark for goal_join() */
    struct Expansion *expansions; /* the tableau's, kept here for speed */
    struct Visit *visits;
};

typedef struct {
    LtlAlphabet *alphabet;
    Meter *meter;
    GHashTable *set;   /* of Goal */
    GPtrArray *blocks; /* the arena */
    char *free_space;
    size_t free_bytes;
    GPtrArray *scratch;
    Goal *never; /* false */
    Goal *done;  /* true */
} Goals;

void goals_init(Goals *goals, LtlAlphabet *alphabet, Meter *meter);
void goals_clear(Goals *goals);

/* Memory that lasts as long as the goals, and counts towards the budget. */
void *goals_allocate(Goals *goals, size_t bytes);

/* A goal of exactly this shape. */
Goal *goal_make(Goals *goals, GoalKind kind, Bdd guard, Goal **parts, unsigned count);
Goal *goal_condition(Goals *goals, Bdd guard);

/* The GOAL_ALL or GOAL_ANY of any goals. It makes no new temporal operator. */
Goal *goal_join(Goals *goals, GoalKind kind, Goal **operands, unsigned count);

/* Whether the shapes show that STRONG implies WEAK. */
bool goal_implies(Goals *goals, Goal *strong, Goal *weak);
