/* Joins the store, the scheduler and the pool: it holds the work that runs wait for, hands it to
 * workers, and has their replies stored. All of its state can be rebuilt from the database. */
#pragma once

#include "caller.h"
#include "config.h"
#include "store/queue.h"
#include "store/store.h"

typedef struct Dispatcher Dispatcher;

typedef struct {
    /* Once, when the workers are up and unfinished runs are queued again. */
    void (*ready)(void *owner);
    /* The run has ended and its results are stored. */
    void (*run_ended)(void *owner, gint64 run);
} DispatcherEvents;

/* Takes the worker's reply, which holds an "error" if there was none. */
typedef void DispatcherAnswer(void *data, Message *reply);

Dispatcher *dispatcher_open(uv_loop_t *loop, const Config *config, const char *state, Store *store,
                            const DispatcherEvents *events, void *owner);
/* Stops all jobs; their runs go on at the next start. Close the store after this. */
void dispatcher_close(Dispatcher *dispatcher);
/* After the loop has ended. */
void dispatcher_free(Dispatcher *dispatcher);

/* `pending` is a list of Pending that the store has just committed. */
void dispatcher_add(Dispatcher *dispatcher, const GArray *pending);
/* Runs a request (taken) whose reply goes to the asker and not to the store. */
void dispatcher_ask(Dispatcher *dispatcher, guint32 uid, Message *request, DispatcherAnswer *answer,
                    void *data);
/* After the store has cancelled the run. */
void dispatcher_cancel(Dispatcher *dispatcher, gint64 run);
void dispatcher_set_priority(Dispatcher *dispatcher, gint64 run, int priority);

bool dispatcher_is_running(const Dispatcher *dispatcher, gint64 run);
bool dispatcher_is_idle(const Dispatcher *dispatcher);
/* A list with the progress of the run's long searches. */
cJSON *dispatcher_searches(const Dispatcher *dispatcher, gint64 run);
/* The workers and the queue. Of others' work, only staff see more than counts. */
cJSON *dispatcher_status(const Dispatcher *dispatcher, const Caller *caller);
