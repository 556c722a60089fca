#pragma once

#include "daemon/run_view.h"

/* A row for each loaded result. */
GString *run_csv(const RunView *view);
