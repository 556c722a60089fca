/* Reads what `spin -t` prints into the counterexample of docs/evidence.md. */
#pragma once

#include "checkers/promela/subject.h"

#define TRANSCRIPT_MAX_STEPS 100000

typedef struct Transcript Transcript;

Transcript *transcript_new(const Subject *subject);
/* The state at the end of a replay that printed no steps. The first call gives the initial state;
 * a second one the state after `skipped` steps that will not be read. */
void transcript_read_state(Transcript *transcript, char *output, gint64 skipped);
/* `stop_at_error` ends it at a failing assertion or index, which spin would run past. */
void transcript_read_steps(Transcript *transcript, char *output, bool stop_at_error);
/* "FILE:LINE" of the last step, or NULL. */
char *transcript_last_place(const Transcript *transcript);
/* Frees the transcript. With `at_rest`, the ending says that processes wait. */
cJSON *transcript_finish(Transcript *transcript, bool at_rest, bool has_cycle);
