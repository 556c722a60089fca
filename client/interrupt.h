/* Ctrl-C as a request that the command answers. A second one ends the program at once. */
#pragma once

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_came(void);
