/* Ctrl-C, or the closing of the terminal, as a request that the command answers. A second Ctrl-C
 * ends the program at once. */
#pragma once

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_came(void);
