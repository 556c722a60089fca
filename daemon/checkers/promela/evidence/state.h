/* The values of a model at one point of a replay, as far as spin has shown them. */
#pragma once

#include "checkers/promela/subject.h"

#define STATE_MAX_PROCESSES 256

typedef struct State State;

/* A state as one process sees it. */
typedef struct {
    const State *state;
    int pid;
} View;

State *state_new(const Subject *subject);
void state_free(State *state);

/* `path` and `printed` are in spin's words, such as "pPml(1):sPml[2].fPml" and "3". A local belongs
 * to `pid`. Gives the value as the user should see it; NULL for a variable of our own. */
char *state_set(State *state, int pid, const char *path, const char *printed);
/* `content` is as "[A,3][B,1]", in the user's words. */
void state_set_channel(State *state, int pid, const char *path, int id, const char *content);
/* Says which channel a step of `pid` has used. */
void state_bind_channel(State *state, int pid, const PmlExpr *reference, int id);

typedef void StateVisit(const char *name, const char *value, void *data);
/* Starts a process with its parameters and initial values, and visits each of those. */
void state_start(State *state, int parent, const PmlExpr *run, StateVisit *visit, void *data);
int state_processes(const State *state);
void state_set_processes(State *state, int count);

/* From now on each change is kept, so that a cycle can be gone round once more. */
void state_keep_changes(State *state);
void state_end_step(State *state);
/* Repeats the next kept step; false once there is none. */
bool state_repeat_step(State *state);

/* False if it is not known. */
bool view_evaluate(View view, const PmlExpr *expr, int *value);
/* The first reference that evaluating `expr` finds out of bounds, or NULL. */
const PmlExpr *view_bad_index(View view, const PmlExpr *expr);
/* Of a reference, with its indices worked out where they can be: "a[3].f". */
char *view_name(View view, const PmlExpr *reference);
/* With the name of an mtype for its number. */
char *view_text(const PmlType *type, int value);

typedef struct {
    const char *content; /* as "[A,3][B,1]"; NULL if not known */
    int length;
    int capacity; /* -1 if not known */
} Queue;

Queue view_queue(View view, const PmlExpr *reference);
/* For a receive or a poll: whether a message is there that it would take. False if not known. */
bool view_matches(View view, const char *op, const PmlExprs *operands, int *value);
