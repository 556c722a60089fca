/* Which modules of a TLA+ exercise the student writes, where the rubric does not say. */
#pragma once

#include "spind/files.h"

/* Appends the paths (owned) of the modules among `files` that `model` imports. A wrong guess would
 * hand out the solution, so it fails unless they plainly hold the system and `model` only its
 * properties. */
bool tla_roles_find_answers(Files *files, const char *model, GPtrArray *answers, GError **error);
