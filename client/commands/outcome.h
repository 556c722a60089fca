/* The ending that `run`, `wait`, `show` and `rerun` share. */
#pragma once

#include "cli.h"
#include "daemon/follow.h"

/* The run that a RUN argument names. */
RunView *outcome_open(Cli *cli, const char *argument, GError **error);
/* Loads and prints the run as it stands. */
bool outcome_print(Cli *cli, RunView *view, GError **error);
/* Prints a run that has ended, and returns its exit status. */
int outcome_conclude(Cli *cli, RunView *view, GError **error);
/* Follows the run, and concludes it. */
int outcome_await(Cli *cli, const cJSON *run, FollowMode mode, GError **error);
