/* The format of a printf. */
#pragma once

#include <glib.h>

/* The text that a string in quotes stands for. */
char *pml_format_of(const char *literal);
/* The letter of the next conversion from *at on, which is moved past it; 0 at the end. Any text on
 * the way is added to `literal`, which may be NULL. */
char pml_next_conversion(const char **at, GString *literal);
