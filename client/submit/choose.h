/* Decides which of a folder's files are tasks. */
#pragma once

#include "submit/collect.h"

/* Appends the tasks of a run on the real folder `root`, which the user wrote as `origin`, and adds
 * to `left_out` what else looks like a model. Unless `only` is NULL, nothing counts but the files
 * in that Toolbox folder. */
bool choose_in_folder(char *root, const char *origin, const char *only, bool recursive,
                      GPtrArray *tasks, GPtrArray *left_out, GError **error);

/* The task for a file directly in `root`. A .cfg stands for its spec, and a spec without a .cfg of
 * its name gets those that belong to it. */
Task *choose_file(char *root, const char *name, GError **error);
