/* Takes a prune through its steps, for a request or by the clock. One runs at a time. */
#pragma once

#include "server/request.h"

/* Ends the request once all is done; without one it only logs. Without `before` it removes only the
 * runs that are marked already. */
void pruning_start(Server *server, GDateTime *before, bool dry_run, Request *request);
/* Removes a run that was never admitted; with 0, all that the last daemon left half stored or half
 * removed. */
void pruning_discard(Server *server, gint64 run);
/* For the server's timer: prunes by prune_after_days, now and daily. */
void pruning_by_the_clock(void *server);
