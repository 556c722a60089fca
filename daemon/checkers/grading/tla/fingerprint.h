/* The fingerprint (print.h) of the student's TLA+ modules: a hash for each conjunct, disjunct or
 * PlusCal statement, and one for it together with another of its definition or label. A name is
 * known only by how it is used, and a translation is left out. */
#pragma once

#include "checkers/checker.h"

cJSON *tla_fingerprint(const Job *job);
