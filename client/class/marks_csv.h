/* A class's marks as a table of our own. */
#pragma once

#include "spind/json.h"

/* `grades` is the JSON of `grade`. One row for each student and one column for each exercise;
 * an undecided score is an empty cell, and the last column lists the problems. */
GString *marks_csv(const cJSON *grades);
