/* A new run on its way into the store. A large one takes many transactions, so that other writes
 * pass in between. It is hidden until it is admitted, and so appears whole or not at all. */
#pragma once

#include "caller.h"
#include "config.h"
#include "spind/message.h"
#include "store/db.h"

/* The caller sets the first two. After an error it is only fit for arrival_clear. */
typedef struct {
    const Caller *owner;
    const Config *config;
    gint64 run;     /* 0 until it has begun */
    gint64 charged; /* the last task that counts against the owner's quotas so far */

    guint uploads_read;
    Message *upload;   /* the one that is being stored */
    const cJSON *task; /* its next */
    gint64 *blobs;     /* the ids of its blobs, since many tasks may share one */
    gint64 copied;     /* the last task of the run that is being repeated */
} Arrival;

void arrival_clear(Arrival *arrival);

/* Makes the run, unless that is done. `settings` gives "label", "options" and "no_cache". */
bool arrival_begin(Db *db, Arrival *arrival, const cJSON *settings, GError **error);
/* Adds all "tasks" of a client's message. */
bool arrival_add(Db *db, Arrival *arrival, const Message *message, GError **error);
/* Adds the next few tasks of these frames, and sets `*more` unless none was left. */
bool arrival_add_some(Db *db, Arrival *arrival, const GPtrArray *frames, bool *more,
                      GError **error);

/* In place of all those: begins with the settings of `original`, where `changes` does not replace
 * them, and copies its next few tasks. With `only_failed` these are the ones with a FAIL or ERROR,
 * of which only those tests count. Sets `*more` if some may be left. */
bool arrival_repeat_some(Db *db, Arrival *arrival, gint64 original, const cJSON *changes,
                         bool only_failed, bool *more, GError **error);

/* Makes the run appear, unless that puts its owner over a quota. Call queue_collect next. */
bool arrival_admit(Db *db, Arrival *arrival, const char *token, GError **error);
/* Leaves a run that was never admitted, or all such runs if `run` is 0, for a prune to remove. */
void arrival_discard(Db *db, gint64 run);
