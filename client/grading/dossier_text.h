/* All the evidence behind one student's marks, as for an appeal. */
#pragma once

#include "cli.h"
#include "daemon/run_view.h"

/* Prints each mark with the reference and, for a model, the counterexamples. `task` may be NULL;
 * otherwise only that exercise is shown, with the files that were checked. */
bool dossier_print(Cli *cli, RunView *view, const char *student, const char *task, GError **error);
