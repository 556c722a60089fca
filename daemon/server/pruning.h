/* Takes a prune through its steps, for a request or by the clock. One runs at a time. */
#pragma once

#include "server/request.h"

/* Ends the request once all is done; without one it only logs. */
void pruning_start(Server *server, GDateTime *before, bool dry_run, Request *request);
/* For the server's timer: prunes by prune_after_days, now and daily. */
void pruning_by_the_clock(void *server);
