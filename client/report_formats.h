/* The kinds of report on a run or a graded class. */
#pragma once

#include "daemon/run_view.h"

struct Subject;

typedef struct {
    const char *name, *extensions[3];
    ResultFilter *needs_evidence; /* NULL: every result */
    GString *(*make)(const struct Subject *subject, GError **error);
} ReportFormat;

/* By its name, or else by the path's extension; text if both are NULL. */
const ReportFormat *report_format(const char *name, const char *path, GError **error);
/* Loads the view. `student` may name one of a graded class, who then gets what they may see. */
GString *report_make(RunView *view, const char *student, const ReportFormat *format,
                     GError **error);
/* The same for the data from which the HTML report is drawn, as JSON. */
GString *report_page_data(RunView *view, const char *student, GError **error);
