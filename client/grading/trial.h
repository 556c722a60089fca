/* Follows a run that starts with the trial of a rubric. */
#pragma once

#include "daemon/run_view.h"
#include "daemon/submission.h"
#include "submit/run_settings.h"

/* A request of this type, with the settings and, unless they have one, this label. */
Submission *trial_submission(const char *type, const RunSettings *settings, const char *label,
                             GError **error);

/* What the ended run's trial found: see the request `trial` in docs/protocol.md. */
cJSON *trial_fetch(const RunView *view, GError **error);
/* The same, but it gives notice of the flaws and fails if the rubric was refused. */
cJSON *trial_accept(const RunView *view, GError **error);
/* What students get of the assignment that an accepted trial published. It takes from `trial`. */
cJSON *trial_publication(const char *name, cJSON *trial);
