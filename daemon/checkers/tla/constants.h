/* Sets a spec's constants from "defines" and -D. */
#pragma once

#include "checkers/sweep.h"
#include "checkers/tla/spec.h"

DefineReader tla_constant_text;

/* Changes the spec's copies of the .cfg and of its first module, moving no line. `defines` maps
 * names to what tla_constant_text gave. A name that the spec does not have is an error. */
bool tla_constants_set(TlaSpec *spec, const cJSON *defines, GError **error);
