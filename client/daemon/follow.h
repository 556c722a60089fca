/* Waits for a run to end, and tells the client's events of its progress. */
#pragma once

#include "daemon/run_view.h"
#include "daemon/submission.h"

typedef enum {
    FOLLOW_ONLY,      /* cancelling stops following, with an error that says the run goes on */
    FOLLOW_OR_CANCEL, /* it cancels the run */
} FollowMode;

/* Allow cancelling first: before submitting, if it is to cancel the run. */
bool follow_run(RunView *view, FollowMode mode, GError **error);
/* Sends the submission and returns its ended run. A cancelled one is an error. */
RunView *follow_submission(Submission *submission, Client *client, GError **error);
