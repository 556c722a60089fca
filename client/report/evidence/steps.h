/* The counterexample in a result's evidence, indexed. Evidence may come from a file, so nothing
 * in it is trusted. */
#pragma once

#include "spind/json.h"

typedef struct {
    const cJSON *json;
    GPtrArray *items;
    GHashTable *names; /* of processes, by id */
    gint64 count;
    gint64 cycle; /* an index, or -1 */
    gint64 omitted_at, omitted;
} Steps;

/* NULL if there is no counterexample. The evidence must outlive the result. */
Steps *steps_read(const cJSON *evidence);
void steps_free(Steps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Steps, steps_free)

/* NULL outside the counterexample. */
const cJSON *steps_at(const Steps *steps, gint64 index);
/* Steps are numbered from 1, and omitted ones count. Index -1, the initial state, is number 0. */
gint64 steps_number(const Steps *steps, gint64 index);
/* The index of that number, or of the nearest step that was kept. */
gint64 steps_find(const Steps *steps, gint64 number);
/* "Server(0)"; empty for a step of no process. */
const char *steps_process(const Steps *steps, const cJSON *step);
/* "lock.pml:12"; empty where it is not known. */
char *steps_place(const cJSON *step);
/* "submit!3" or "submit?3". */
char *steps_message(const cJSON *message);
/* Every variable after that step, as items of the evidence, in order of first appearance. */
GPtrArray *steps_state(const Steps *steps, gint64 index);
