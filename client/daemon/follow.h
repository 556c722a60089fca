/* Waits for a run to end, with a progress bar where standard error is a terminal. */
#pragma once

#include "daemon/run_view.h"
#include "daemon/submission.h"

typedef enum {
    FOLLOW_ONLY,      /* Ctrl-C stops following, with an error that says the run goes on */
    FOLLOW_OR_CANCEL, /* Ctrl-C cancels the run */
} FollowMode;

/* Call interrupt_catch first: before submitting, if the run is to be cancelled by Ctrl-C. */
bool follow_run(RunView *view, FollowMode mode, GError **error);
/* Sends the submission and returns its ended run. Ctrl-C cancels it, which is an error. */
RunView *follow_submission(Submission *submission, Client *client, GError **error);
