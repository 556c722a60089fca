/* Reads what `spin -t` prints into the counterexample of docs/evidence.md. */
#pragma once

#include "checkers/promela/evidence/overflows.h"

#define TRANSCRIPT_MAX_STEPS 100000

/* Where a process is when the trail ends. */
typedef struct {
    char *process; /* "Name(pid)" */
    int pid;
    guint64 line; /* of the listing */
    bool may_end;
} Stand;

typedef struct {
    cJSON *counterexample;
    State *state;      /* at the end, or before the step that fails */
    GArray *overflows; /* of Overflow, in order */
    int last_pid;
    const PmlStmt *last; /* that the model took; or NULL */
    GArray *stands;      /* of Stand, by pid */
    bool stutters;       /* its cycle is a last state that repeats */
    bool derailed;       /* it has a step that spin could not take */
    bool inexact;        /* it has one that spin cannot work out as pan does */
    bool fails_assertion, fails_index;
    bool some_ended;                  /* a process has been removed */
    bool shows_cycle;                 /* all steps of a cycle were read */
    bool cycles[STATE_MAX_PROCESSES]; /* by pid: it takes one of those */
} Replay;

void replay_clear(Replay *replay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Replay, replay_clear)

typedef struct Transcript Transcript;

Transcript *transcript_new(const Subject *subject);
/* The state at the end of a replay that printed no steps. The first call gives the initial state;
 * a second one the state after `skipped` steps that will not be read. */
void transcript_read_state(Transcript *transcript, char *output, gint64 skipped);
/* `stop_at_error` ends it at a failing assertion or index, which spin would run past. */
void transcript_read_steps(Transcript *transcript, char *output, bool stop_at_error);
/* Frees the transcript. With `at_rest`, the ending says that processes wait. */
Replay transcript_finish(Transcript *transcript, bool at_rest, bool has_cycle);
/* The statement that the process waits at, inside any braces; NULL at its end. */
const PmlStmt *stand_statement(const Subject *subject, const Stand *stand);
/* "Name(pid) VERB at FILE:LINE" */
char *stand_sentence(const Subject *subject, const Stand *stand, const char *verb);
