/* Reads what the trace verifier printed: a line for each test, and then pan's own summary. */
#pragma once

#include "worker/process.h"

typedef struct {
    bool accepted; /* pan counted an error in this test, and all errors were acceptance cycles */
    gint64 depth;  /* the greatest that its search reached, counted from the test's start */
} TraceOutcome;

/* Fills `outcomes` if the report is whole and well formed for exactly `count` tests. Otherwise
 * fails: with FAULT_LIMIT if pan ran out of memory, else with FAULT_INTERNAL. */
bool trace_report_read(const ProcessResult *result, TraceOutcome *outcomes, size_t count,
                       GError **error);
