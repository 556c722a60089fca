/* Who runs next. It does no I/O, and time is an argument.
 *
 * A higher priority goes first. Otherwise the cores are shared evenly among users, then among a
 * user's runs: whoever holds the fewest is served, and among those whoever has had the least time.
 * Within a run, quick jobs go before long ones. The same order divides the cores among long jobs
 * that have started, so one may get several, or none for a while. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Scheduler Scheduler;

/* Embedded in the caller's job. The caller fills the first part before scheduler_add. */
typedef struct {
    guint32 uid;
    gint64 run;
    int priority;
    bool is_long;
    bool hungry; /* a long job that needs more than one core's share of the memory */
    bool solo;   /* it has no use for a second core at present */

    int cores; /* that it holds, once started */
    gint64 used_us, accounted_us;
    GList link;
    struct Share *share;
    gint64 started_us;
} Ticket;

typedef struct {
    /* The spare worker beyond the cores. It takes only a quick job whose user has no other
     * running, so it is free for whoever comes next. */
    bool express;
    /* The worker is still busy. It takes the job whose turn it is only if that is quick. */
    bool ahead;
    /* If not 0, a worker beyond the cores, so that long jobs cannot shut others out. It takes a
     * long job of a run that has none going, if the user has fewer than this many. */
    unsigned reserve;
    bool fits_long, fits_hungry; /* whether the memory for such a job is free */
    bool fits_another;           /* a long job would leave enough for one more */
} Vacancy;

Scheduler *scheduler_new(void);
/* Every ticket must have been withdrawn or finished. */
void scheduler_free(Scheduler *scheduler);

/* An `urgent` ticket goes before the others of its run. */
void scheduler_add(Scheduler *scheduler, Ticket *ticket, bool urgent, gint64 now_us);
/* Starts a waiting ticket that suits the vacancy; NULL if none may start. */
Ticket *scheduler_next(Scheduler *scheduler, Vacancy vacancy, gint64 now_us);
/* Whether scheduler_next would start one. */
bool scheduler_has_next(Scheduler *scheduler, Vacancy vacancy, gint64 now_us);
/* Sets the `cores` of started tickets that share so many. */
void scheduler_divide(Ticket **tickets, unsigned count, int cores, gint64 now_us);
/* For a waiting ticket. */
void scheduler_withdraw(Ticket *ticket);
/* For a started ticket. */
void scheduler_finish(Ticket *ticket, gint64 now_us);

void scheduler_set_priority(Scheduler *scheduler, gint64 run, int priority);
unsigned scheduler_waiting(const Scheduler *scheduler);
