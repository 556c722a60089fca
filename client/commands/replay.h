#pragma once

#include "cli.h"

/* Replays a test folder that `export` wrote, without the daemon. Returns the exit status. */
int replay_folder(Cli *cli, const char *folder, GError **error);
