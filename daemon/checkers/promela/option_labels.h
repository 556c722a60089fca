/* A process that is about to take an option is at the `do` or `if`, so SPIN never finds it at a
 * label that opens the option: there, `p@label` would always be false. */
#pragma once

#include "checkers/promela/subject.h"

/* Moves each such label that a remote reference names before its `do` or `if`. Fails where other
 * options start there too. */
bool option_labels_hoist(Subject *subject, GError **error);
