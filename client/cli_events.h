/* The library's events at a terminal: complaints, a progress bar, and Ctrl-C. */
#pragma once

#include "daemon/client.h"

ClientEvents cli_events(void);
