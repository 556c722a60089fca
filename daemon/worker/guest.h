/* A worker on a cluster's node, where it has no state folder and must leave nothing behind. */
#pragma once

#include "config.h"

/* A fresh path in `scratch`, to which srun may copy this program. */
char *guest_copy_path(const char *scratch);

/* Makes a private folder in `scratch` and returns it, in a new process. The calling process stays
 * behind to remove the folder, even if Slurm or a crash ends the worker. */
char *guest_move_in(const char *scratch, GError **error);

/* On a node, the memory for all jobs is the node's: our cgroup there is only one allocation. */
void guest_adapt_settings(cJSON *settings);

/* Adds to a `hello` the node's name, its memory and cores, and where this program lies. */
void guest_describe_node(cJSON *hello, const Config *config);
