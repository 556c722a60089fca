/* A worker on a cluster's node, where it has no state folder and must leave nothing behind. */
#pragma once

#include "config.h"

/* A fresh path in `scratch`, to which srun may copy this program. */
char *guest_copy_path(const char *scratch);

/* Makes a private folder in `scratch` and returns it, in a new process. The calling process stays
 * behind to remove the folder, even if Slurm or a crash ends the worker. */
char *guest_move_in(const char *scratch, GError **error);

/* Adds to a `hello` the node's name and what memory and cores there are. */
void guest_describe_node(cJSON *hello, const Config *config);
