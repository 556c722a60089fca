/* Decides which of SPIN's short cuts leave a subject's verdict as it is. Every test here errs on
 * the side of the full search. */
#pragma once

#include "checkers/promela/subject.h"

/* Sets reducible, every_step and has_remote, and blanks xr and xs lines that cannot be trusted. */
void short_cuts_judge(Subject *subject, const Property *property);
