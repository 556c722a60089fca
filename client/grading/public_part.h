/* What students may see of a rubric before its marks are released. */
#pragma once

#include "grading/rubric.h"

/* A rubric of its own, without reference answers and hidden tests. `rubric` has passed
 * trial_accept. Appends to `notes` a line for each exercise whose public tests are held back. */
Files *public_part_of(const Rubric *rubric, cJSON *notes);
