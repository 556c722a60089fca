/* The queue is whatever the database leaves undecided: tasks not yet opened, and results without
 * a status. This file lists that work, answers it from the cache where it can, and loads a job. */
#pragma once

#include "store/blobs.h"

#define SLOT_OPEN (-1)

/* Tests of one task may share a check, in which each has its own "member". This is SQL for a
 * result's place among those that its job decided, which finds its evidence and its artifacts. */
#define RESULT_PART "iif(check_spec IS NULL, slot, ifnull(check_spec ->> 'member', 0))"

/* One thing that one run waits for; runs.pending counts them. Equal ones share a job. */
typedef struct {
    gint64 run, task;
    int slot; /* the test to check, or SLOT_OPEN */
    guint32 uid;
    int priority;
    bool no_cache;
    bool is_long;          /* known not to be quick */
    bool unseen;           /* put off: it has no key yet, and the cache may answer it */
    guint8 key[HASH_SIZE]; /* equal for equal work of one user */
} Pending;

GArray *pending_list_new(void);

/* Appends what a run still waits for. So that a large run holds nobody up, all but its first part
 * is left unseen. */
void queue_collect(Db *db, gint64 run, GArray *pending);
/* The same for every unfinished run, at the start. It ends those that were being cancelled. */
void queue_recover(Db *db, GArray *pending);
/* Looks at the first of one run's unseen work, appends what is still needed, and returns how many
 * it has dealt with. */
guint queue_look_up(Db *db, const Pending *unseen, guint count, GArray *pending);
/* Appends the undecided tests of one task. */
void queue_collect_checks(Db *db, gint64 run, gint64 task, GArray *pending);

/* From now on the cache serves only jobs that ran on a toolset which some host has announced. */
void queue_announce_tools(Db *db, const char *host, const char *tools);

/* The worker's request for this work. NULL if the task is gone. */
Message *queue_load_job(Db *db, const Pending *pending);
/* The request that makes the files of a decided test. NULL if there is no such test. */
Message *queue_load_export(Db *db, gint64 run, gint64 task, int slot);
