/* Starts the virtual machine. Starting it costs more than a small search, so one machine both
 * translates and checks (assets/Launcher.java), from an archive of classes that are already parsed.
 * The launcher is compiled against the administrator's jar on first use, by the compiler that
 * every OpenJDK runtime contains, so building spind needs no Java. */
#pragma once

#include "checkers/tla/output.h"
#include "checkers/tla/spec.h"

/* Where the spec's Print and PrintT go, in the job's folder. */
#define TLA_PRINTED "printed.txt"

/* Fills the tool cache. Fails, naming the cure, without Java or a working jar. */
bool tla_launch_prepare(Job *job, GError **error);

/* Leaves the translated modules in the job's folder. If the run hits a limit, *output still holds
 * what it printed. */
bool tla_launch(Job *job, const TlaSpec *spec, TlcOutput **output, GError **error);
