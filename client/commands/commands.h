#pragma once

#include "cli.h"

/* In the order of the help, ending with NULL. */
extern const Command *const COMMANDS[];
