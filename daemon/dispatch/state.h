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
    unsigned awaited; /* Work not yet stored */
    bool started;
} LiveRun;

typedef enum {
    ASSIGNMENT_NEW,
    ASSIGNMENT_WAITING, /* in the scheduler */
    ASSIGNMENT_LOADING, /* has a seat; its input is being read */
    ASSIGNMENT_SENT,    /* with the worker */
    ASSIGNMENT_SAVING,  /* its reply is with the store, or waits for room on the disk */
} AssignmentState;

/* Of a long job's search, as its worker last reported. */
typedef struct {
    gint64 states, depth, memory_mb, at_us;
    double rate; /* states a second */
    bool hunting;
} Progress;

/* One job on its way from the queue to a worker and into the store. */
typedef struct {
    Ticket ticket; /* first, so that a Ticket is its Assignment */
    Dispatcher *dispatcher;
    gint64 id;
    AssignmentState state;
    Seat *seat; /* NULL if the worker died while the input was loading */

    Work work;                /* its input is loaded from here */
    GArray *waiters;          /* of Work: all that is equal to it. Empty once no run needs it */
    DispatcherAnswer *answer; /* set in place of waiters for dispatcher_ask */
    void *answer_data;

    Message *request, *reply;
    char *worker, *tools;   /* who replied */
    cJSON *resume, *stages; /* from the attempts so far */
    int memory_mb;          /* granted for this attempt */
    int told_cores;         /* the worker knows of these */
    Progress progress;
    unsigned faults;
    gint64 seconds_left; /* on the watchdog's clock, once the worker has reached it */
    GArray *more;        /* of Work: what storing the reply gave rise to */
} Assignment;

struct Dispatcher {
    const Config *config;
    char *state;
    Store *store;
    Scheduler *scheduler;
    Pool *pool;
    const DispatcherEvents *events;
    void *owner;

    GHashTable *runs;        /* LiveRun by id */
    GHashTable *assignments; /* the set of all */
    GHashTable *by_key;      /* those that equal work may still join */
    gint64 last_id;
    unsigned saving;

    Timer *pause;   /* while it runs the disk is full, and nothing starts */
    GQueue unsaved; /* assignments whose replies wait for that */
    GQueue stalled; /* lookups that wait for it */
    bool told_of_pause;
    Timer *watchdog;
    bool recovering, ready, closed;
};

/* assignment.c: the life of one job. */
Assignment *assignment_new(Dispatcher *dispatcher, const Work *work);
void assignment_enqueue(Assignment *assignment, bool urgent);
void assignment_start(Assignment *assignment, Seat *seat);
void assignment_replied(Assignment *assignment, Message *reply);
/* Its worker died. With a `charge`, that counts against the job, and is its error in the end. */
void assignment_lost(Assignment *assignment, const char *charge);
/* No run needs it any more, or the daemon is stopping. */
void assignment_abandon(Assignment *assignment);
void assignment_save(Assignment *assignment);
/* Queues it in the name of this waiter's run from now on. */
void assignment_adopt(Assignment *assignment, const Work *waiter);
/* The job that the seat's worker is on, or NULL. */
Assignment *assignment_in_progress(Seat *seat);

/* cores.c: the cores of long jobs, and their progress. */
void cores_divide(Dispatcher *dispatcher);
void cores_note_progress(Assignment *assignment, const cJSON *report);
/* NULL unless the seat's worker is in a long search. */
cJSON *cores_describe_search(Seat *seat);

/* lookup.c: has the store look at one run's unseen work (taken), a batch at a time. */
void lookup_start(Dispatcher *dispatcher, GArray *unseen);
void lookup_resume_all(Dispatcher *dispatcher);

/* watchdog.c: kills workers that have frozen, that overstay or that ignore a cancel. */
void watchdog_watch(Assignment *assignment, const cJSON *options);
void watchdog_expect_cancel(Assignment *assignment);
void watchdog_tick(void *dispatcher);

/* dispatcher.c */
void dispatcher_fill_seats(Dispatcher *dispatcher);
/* The reply to `done` is stored, and gave rise to `more` (may be NULL). */
void dispatcher_work_stored(Dispatcher *dispatcher, const GArray *done, const GArray *more);
/* Holds all work back for a moment, since the store cannot write. */
void dispatcher_pause(Dispatcher *dispatcher, const char *cause);
int dispatcher_memory_for(const Dispatcher *dispatcher, const Seat *seat, bool hungry);
