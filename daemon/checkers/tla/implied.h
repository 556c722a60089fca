/* What to check in a spec that has no .cfg. */
#pragma once

#include "checkers/tla/spec.h"

/* The .cfg for a spec that leaves no doubt: one of assumptions alone, or an algorithm with no
 * constant that `defines` leaves open and no definition that may be a property. For any other the
 * error shows the .cfg to write. */
char *tla_implied_config(const TlaSpec *spec, const cJSON *defines, GError **error);
