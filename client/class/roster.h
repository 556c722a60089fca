/* The list of who should have handed in, as a CSV file. */
#pragma once

#include "class/class.h"

/* Names the students after their rows and adds a student with empty work for each row that has no
 * submission. Both kinds of mismatch are added to the class's notes; nobody is dropped. */
bool roster_apply(const char *path, Class *class, GError **error);
