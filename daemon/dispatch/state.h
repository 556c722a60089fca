/* The dispatcher's own state, shared by the files of this folder. */
#pragma once

#include "dispatch/dispatcher.h"
#include "pool/pool.h"
#include "schedule/scheduler.h"
#include "timer.h"

/* An unfinished run. */
typedef struct {
    gint64 id;
    guint32 uid;
    int priority;
    unsigned awaited; /* Pending items not yet stored */
    bool started;
} LiveRun;

typedef enum {
    ATTEMPT_NEW,
    ATTEMPT_WAITING, /* in the scheduler */
    ATTEMPT_LOADING, /* has a seat; its input is being read */
    ATTEMPT_SENT,    /* with the worker */
    ATTEMPT_SAVING,  /* its reply is with the store, or waits for room on the disk */
} AttemptState;

/* Of a long job's search, as its worker last reported. */
typedef struct {
    gint64 states, depth, memory_mb, at_us;
    double rate; /* states a second */
    bool hunting;
} Progress;

/* The present attempt at one job: its way from the queue to a worker and into the store. */
typedef struct {
    Ticket ticket; /* first, so that a Ticket is its Attempt */
    Dispatcher *dispatcher;
    gint64 id;
    AttemptState state;
    Seat *seat; /* NULL if the worker died while the input was loading */

    Pending pending;          /* its input is loaded from here */
    GArray *waiters;          /* of Pending: all that is equal to it. Empty once no run needs it */
    DispatcherAnswer *answer; /* set in place of waiters for dispatcher_ask */
    void *answer_data;

    Message *request, *reply;
    char *worker, *tools;   /* who replied */
    cJSON *resume, *stages; /* from the earlier attempts */
    int memory_mb;          /* granted for this attempt */
    int told_cores;         /* the worker knows of these */
    Progress progress;
    unsigned faults;
    gint64 seconds_left; /* on the watchdog's clock, once the worker has reached it */
    GArray *more;        /* of Pending: what storing the reply gave rise to */
} Attempt;

struct Dispatcher {
    const Config *config;
    char *state;
    Store *store;
    Scheduler *scheduler;
    Pool *pool;
    const DispatcherEvents *events;
    void *owner;

    GHashTable *runs;     /* LiveRun by id */
    GHashTable *attempts; /* the set of all */
    GHashTable *by_key;   /* those that equal work may still join */
    gint64 last_id;
    unsigned saving;
    int held_cores; /* of the machines that long jobs fill */

    Timer *pause;   /* while it runs the disk is full, and nothing starts */
    GQueue unsaved; /* attempts whose replies wait for that */
    GQueue stalled; /* lookups that wait for it */
    bool told_of_pause;
    Timer *watchdog;
    bool recovering, ready, closed;
};

/* attempt.c: the life of one job. */
Attempt *attempt_new(Dispatcher *dispatcher, const Pending *pending);
void attempt_enqueue(Attempt *attempt, bool urgent);
void attempt_start(Attempt *attempt, Seat *seat);
void attempt_replied(Attempt *attempt, Message *reply);
/* Its worker died. With a `charge`, that counts against the job, and is its error in the end. */
void attempt_lost(Attempt *attempt, const char *charge);
/* No run needs it any more, or the daemon is stopping. */
void attempt_abandon(Attempt *attempt);
void attempt_save(Attempt *attempt);
/* Queues it in the name of this waiter's run from now on. */
void attempt_adopt(Attempt *attempt, const Pending *waiter);
/* The job that the seat's worker is on, or NULL. */
Attempt *attempt_in_progress(Seat *seat);

/* sharing.c: seats, memory and cores. */
void sharing_fill_seats(Dispatcher *dispatcher);
/* A long job's memory is set aside with `sign` +1, and given back with -1. */
void sharing_reserve_memory(const Attempt *attempt, int sign);
/* Tells each long job how many cores it may use now. */
void sharing_divide_cores(Dispatcher *dispatcher);
void sharing_note_progress(Attempt *attempt, const cJSON *report);
/* NULL unless the seat's worker is in a long search. */
cJSON *sharing_describe_search(Seat *seat);

/* lookup.c: has the store look at one run's unseen work (taken), a batch at a time. */
void lookup_start(Dispatcher *dispatcher, GArray *unseen);
void lookup_resume_all(Dispatcher *dispatcher);

/* watchdog.c: kills workers that have frozen, that overstay or that ignore a cancel. */
void watchdog_watch(Attempt *attempt, const cJSON *options);
void watchdog_expect_cancel(Attempt *attempt);
void watchdog_tick(void *dispatcher);

/* dispatcher.c */
void dispatcher_fill_seats(Dispatcher *dispatcher);
/* The reply to `done` is stored, and gave rise to `more` (may be NULL). */
void dispatcher_note_stored(Dispatcher *dispatcher, const GArray *done, const GArray *more);
/* Holds all work back for a moment, since the store cannot write. */
void dispatcher_pause(Dispatcher *dispatcher, const char *cause);
/* A job of the run has got a seat. */
void dispatcher_note_start(Dispatcher *dispatcher, gint64 id);
