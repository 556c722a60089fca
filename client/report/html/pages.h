/* The data that a page is drawn from. It refers to what it was made of; NULL is an error. */
#pragma once

#include "daemon/run_view.h"

/* The view's results and evidence must be loaded. */
cJSON *pages_run(RunView *view, GError **error);
/* `book` is the view's gradebook, explained. */
cJSON *pages_class(RunView *view, const cJSON *book, GError **error);
/* A page for one of the "students" of a disclosed gradebook. */
cJSON *pages_feedback(const cJSON *book, const cJSON *student);
