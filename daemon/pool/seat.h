/* A place for one worker process. The seat lasts, while its process may die and be started again.
 */
#pragma once

#include "config.h"
#include "link.h"
#include "timer.h"

/* No long job starts with less memory, unless its limits are lower. */
#define LEAST_SHARE_MB 1024

typedef struct Seat Seat;

typedef enum { SEAT_CORE, SEAT_EXPRESS, SEAT_RESERVE } SeatKind; /* see Vacancy */

/* Cores and memory that the jobs of some seats share: this host's, or an allocation's. */
typedef struct Machine {
    int total_mb, reserved_mb; /* for long jobs */
    int cores;
    GPtrArray *seats;     /* those of SEAT_CORE come first */
    struct Machine *node; /* whose memory an allocation shares with others; else NULL */
} Machine;

typedef struct {
    /* The worker is ready, or its tools have changed. A seat's owner hears this at each `hello`,
     * and passes it on after seat_accept. */
    void (*announced)(void *owner, Seat *seat);
    /* The reply to the oldest job that was sent. Takes the message. */
    void (*replied)(void *owner, Seat *seat, Message *reply);
    /* The answer to a ping, which tells how the job in progress gets on. */
    void (*reported)(void *owner, Seat *seat, const cJSON *report);
    /* The process is gone, and no job that was sent will be answered. */
    void (*lost)(void *owner, Seat *seat);
} SeatEvents;

struct Seat {
    char *name;
    Machine *machine;
    SeatKind kind;
    bool remote; /* its process is the keeper of an srun */
    guint depth; /* the most jobs that it may hold at once */
    char *host;
    char *tools;             /* the toolset as JSON; NULL unless the worker is ready */
    GQueue jobs;             /* the dispatcher's: what it gave this seat, oldest first */
    unsigned silent_seconds; /* the watchdog counts them; any message resets it */
    /* Once it is lost: what the job in progress stands accused of; NULL if it is not to blame. */
    const char *charge;

    const SeatEvents *events;
    void *owner;
    uv_process_t *process; /* NULL when there is none */
    Link *link;
    cJSON *hello;
    char *garbled; /* why its output could not be read; or NULL */
    bool killed;
    Timer *nudge;  /* remote seats only */
    size_t filled; /* how much of the next message had come at the last nudge */
};

/* False for a remote seat that is not in use. A local one's worker is always started again. */
bool seat_is_manned(const Seat *seat);
/* Starts this program with `argv` and `log` as its standard error, and sends it `setup`. Failure
 * to start is reported as `lost`. */
void seat_start(Seat *seat, uv_loop_t *loop, char **argv, int log, const Message *setup);
/* Makes the worker ready, with the tools of its `hello`. It is `foreign` if its program is not the
 * daemon's own file or a copy of it. */
void seat_accept(Seat *seat, const Config *config, bool foreign);
/* Closes the worker's input, at which it cancels its job, cleans up and exits. */
void seat_dismiss(Seat *seat);
void seat_kill(Seat *seat);
/* Stops waiting for the process, which counts as lost from now on. */
void seat_abandon(Seat *seat);
/* Frees what a seat without a process holds. */
void seat_clear(Seat *seat);
