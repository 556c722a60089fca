/* What stays of a model when it is renamed, reformatted and reordered: a hash for each statement,
 * and one for it together with the next. A variable is known only by how it is used. */
#pragma once

#include "checkers/checker.h"

/* The lines of the templates that the job's spec names, without white space. */
cJSON *fingerprint_template(const Job *job);

/* [hash, line, ...] for the statements of the student's files, but for those on such lines. The
 * line is 0 unless it is one of the student's first file. */
cJSON *fingerprint_answer(Job *job);
