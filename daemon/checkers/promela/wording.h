/* Writes a subject as text for spin, and turns what spin and pan print back into the user's words.
 *
 * spin copies names and strings into C and into its output. So each name gets a suffix, which keeps
 * it from meeting one of pan's (an unread `noasserts` would turn assertions off), and each string
 * becomes "@INDEX %d ...", so that nothing a model prints can pass for a step or a verdict. */
#pragma once

#include "checkers/promela/subject.h"

/* Without `_`, which would make spin read `select` differently. */
#define WORDING_SUFFIX "Pml"
/* Takes the meaning from a label that starts with `accept`. */
#define WORDING_INERT_PREFIX "inert_"
#define WORDING_PRINT_MARK '@'

char *wording_for_tools(const Subject *subject);
/* The same model with the user's own strings, file names and names, for stock SPIN. `header` is
 * pan.h, which tells the names that must keep their suffix because they become C globals. */
char *wording_for_people(const Subject *subject, const char *header);

char *wording_restore(const Subject *subject, const char *text);
/* What the model printed, given the line that its stand-in printed. */
char *wording_printed(const Subject *subject, const char *line);
