/* The fingerprint (print.h) of the student's files of a Promela model: a hash for each statement,
 * and one for it together with the next. A variable is known only by how it is used. */
#pragma once

#include "checkers/checker.h"

cJSON *fingerprint_answer(Job *job);
