/* The folder that a student starts an assignment in. */
#pragma once

#include "spind/course/rubric.h"

/* From the public part of a rubric: each exercise's task file, the teacher's files and the
 * templates. */
Files *starter_files(const Rubric *public);
