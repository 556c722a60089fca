/* Puts the complaints of the translator, the parser and TLC into one line: FILE:LINE: cause. */
#pragma once

#include "checkers/checker.h"
#include "checkers/tla/places.h"

/* For a run that ended in neither success nor a violation. Sets *error and the verdict's place,
 * and returns false. */
bool tla_diagnose(const TlcRun *run, Verdict *verdict, GError **error);

/* The parser only warns when two definitions share a name, and TLC then uses one of them. Fails
 * as tla_diagnose does, with the first such warning. */
bool tla_diagnose_clashes(const TlcRun *run, Verdict *verdict, GError **error);
