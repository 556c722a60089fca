/* Commands that a person types. */
#pragma once

#include <stdbool.h>

/* The next line of standard input, without blanks at its ends; NULL if there is none. */
char *prompt_read(const char *prompt);
/* An empty command abbreviates every word. */
bool prompt_abbreviates(const char *command, const char *word);
