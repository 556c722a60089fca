/* The values of a model at one point of a replay, as far as they are known. */
#pragma once

#include "checkers/promela/subject.h"

#define STATE_MAX_PROCESSES 256
/* A scope is a pid or one of these. */
#define STATE_GLOBALS STATE_MAX_PROCESSES
#define STATE_CHANNELS (STATE_GLOBALS + 1)

typedef struct State State;

/* A variable's value, which for a `chan` is spin's number of the channel; or a channel. */
typedef struct {
    bool known;
    int number; /* of a channel: its capacity, or -1 */
    const char *content;
} Cell;

State *state_new(const Subject *subject);
void state_free(State *state);
const Subject *state_subject(const State *state);

/* `root` is a variable, and `rest` what follows its name, as "[2].f"; or a channel's number and "".
 */
Cell state_get(const State *state, int scope, const void *root, const char *rest);
void state_put(State *state, int scope, const void *root, const char *rest, Cell value);
int state_scope(const PmlVariable *root, int pid);
int state_processes(const State *state);
void state_set_processes(State *state, int count);

/* From now on each change is kept, so that a cycle can be gone round once more. */
void state_keep_changes(State *state);
/* Marks a state in which any process may move next. */
void state_end_step(State *state);
/* Repeats the next kept step; false once there is none. */
bool state_repeat_step(State *state);
