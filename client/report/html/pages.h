/* The HTML reports. Each returns NULL on an error. */
#pragma once

#include "daemon/run_view.h"

/* The view's results and evidence must be loaded. */
GString *pages_run(RunView *view, GError **error);
/* `book` is the view's gradebook. */
GString *pages_class(RunView *view, const cJSON *book, GError **error);

/* Makes pages for students, which hold nothing of the reference or of any other student. */
typedef struct Feedback Feedback;
Feedback *feedback_open(RunView *view, const cJSON *book, GError **error);
void feedback_free(Feedback *feedback);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feedback, feedback_free)
/* `student` is an element of the gradebook's "students". */
GString *feedback_page(const Feedback *feedback, const cJSON *student);
