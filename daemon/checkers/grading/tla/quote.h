/* Definitions as their authors wrote them, for marks and feedback. */
#pragma once

#include "checkers/checker.h"
#include "checkers/tla/spec.h"

/* The body on one line. The module defines `name`. */
char *quote_definition(const TlaModule *module, const char *name);

/* Gives the evidence of a violation its "formula": the property that the verdict names, or else
 * each PROPERTY, since TLC does not say which one a cycle violates. */
void quote_violated(const TlaSpec *spec, Verdict *verdict);
