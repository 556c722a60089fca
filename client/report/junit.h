/* JUnit XML, as GitLab and other CI systems read it. */
#pragma once

#include "daemon/run_view.h"

/* A suite for each task and a case for each test, from the loaded results and evidence. */
GString *junit_run(const RunView *view);
/* A suite for each student and a case for each exercise, which passes with full marks. */
GString *junit_class(const RunView *view, const cJSON *book);
/* One error, which says why there are no results. */
GString *junit_no_run(const char *why);
