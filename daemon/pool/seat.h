/* A place for one worker process. The seat lasts, while its process may die and be started again.
 */
#pragma once

#include "config.h"
#include "link.h"

typedef struct Seat Seat;

/* The memory that the long jobs of some seats share. */
typedef struct {
    int total_mb, reserved_mb;
    int cores;
} Machine;

typedef struct {
    /* The worker is ready, or its tools have changed. */
    void (*announced)(void *owner, Seat *seat);
    /* The reply to the oldest job that was sent. Takes the message. */
    void (*replied)(void *owner, Seat *seat, Message *reply);
    /* The process is gone, and no job that was sent will be answered. */
    void (*lost)(void *owner, Seat *seat);
} SeatEvents;

struct Seat {
    char *name;
    Machine *machine;
    bool express; /* see Vacancy */
    char *host;
    char *tools;             /* the toolset as JSON; NULL unless the worker is ready */
    GQueue jobs;             /* the dispatcher's: what it gave this seat, oldest first */
    unsigned silent_seconds; /* the watchdog counts them; any message resets it */

    const SeatEvents *events;
    void *owner;
    const char *build;     /* tells this daemon and its settings from others */
    uv_process_t *process; /* NULL when there is none */
    Link *link;
};

/* Starts the program `file` and sends it `setup`. Failure to start is reported as `lost`. */
void seat_start(Seat *seat, uv_loop_t *loop, const char *file, char **argv, const Message *setup);
/* Closes the worker's input, at which it cancels its job, cleans up and exits. */
void seat_dismiss(Seat *seat);
void seat_kill(Seat *seat);
