/* Runs TLC on a spec. */
#pragma once

#include "checkers/tla/output.h"
#include "checkers/tla/spec.h"

/* Fills the tool cache. Fails, naming the cure, without Java or a working jar. */
bool tla_launch_prepare(Job *job, GError **error);

/* Leaves the translated modules in the job's folder. If the run hits a limit, *output still holds
 * what it printed. */
bool tla_launch(Job *job, const TlaSpec *spec, TlcOutput **output, GError **error);
