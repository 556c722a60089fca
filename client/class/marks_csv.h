/* A class's marks as a table of our own. */
#pragma once

#include "spind/json.h"

/* `grades` is the JSON of `grade`. One row for each student or member of a team, and one column for
 * each exercise; a score that is undecided or held is an empty cell, and the last column lists the
 * problems. */
GString *marks_csv(const cJSON *grades);
