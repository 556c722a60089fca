/* Reads what a depth-first pan printed. pan exits with 0 and says `errors: 0` after many searches
 * that it cut short, so "holds" is the last reading tried and needs every sign of a whole search.
 * Signs count only at the start of a line, where no text of a model can stand. */
#pragma once

#include "explore/pulse.h"
#include "worker/process.h"

typedef enum {
    PAN_HOLDS,

    /* Violations. Each leaves a trail. */
    PAN_ASSERTION,
    PAN_BAD_INDEX,
    PAN_DEADLOCK,
    PAN_ACCEPTANCE_CYCLE,
    PAN_CLAIM_ENDED,
    PAN_NON_PROGRESS,
    PAN_TRACE,

    /* Faults of the model. */
    PAN_MODEL_ERROR, /* such as a blocked d_step */
    PAN_DIVISION,
    PAN_TOO_MANY, /* processes or channels: no flag helps */
    PAN_CRASHED,

    /* Another build or run may decide. */
    PAN_NEEDS_DEPTH,
    PAN_NEEDS_VECTOR,
    PAN_NEEDS_NFAIR,
    PAN_NEEDS_FULL_SEARCH, /* partial-order reduction does not apply */
    PAN_UNSUPPORTED,       /* by the parallel search, which reports in pan's words */

    /* No verdict. */
    PAN_OUT_OF_MEMORY,
    PAN_INTERRUPTED,
    PAN_CONFUSED, /* wrong flags, or a fault of pan's own */
} PanOutcome;

typedef struct {
    PanOutcome outcome;
    char *message; /* pan's words for it, such as "assertion violated (x==1)"; never NULL */
    gint64 states; /* stored; 0 if pan did not say */
    gint64 depth;  /* the greatest that it reached */
    gint64 vector; /* bytes; with PAN_NEEDS_VECTOR, the size that did not fit, or 0 */
} PanReport;

/* For a pan that stops at its first error. An earlier report in `report` is released. */
void pan_report_read(const ProcessResult *result, PanReport *report);
/* Copies the latest figures of a running pan to `pulse`, a Pulse. */
ProcessTend pan_report_progress;
void pan_report_clear(PanReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PanReport, pan_report_clear)

static inline bool pan_is_violation(PanOutcome outcome)
{
    return outcome >= PAN_ASSERTION && outcome <= PAN_TRACE;
}
