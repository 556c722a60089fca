/* The HTML reports. Each returns NULL on an error. */
#pragma once

#include "daemon/run_view.h"

/* The view's results and evidence must be loaded. */
GString *pages_run(RunView *view, GError **error);
/* `book` is the view's gradebook, explained. */
GString *pages_class(RunView *view, const cJSON *book, GError **error);
/* A page for one of the "students" of a disclosed gradebook. */
GString *pages_feedback(const cJSON *book, const cJSON *student);
