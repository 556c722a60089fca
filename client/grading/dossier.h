/* One student's marks, with their files and all the evidence. For staff. */
#pragma once

#include "daemon/run_view.h"

/* A gradebook with this student alone and, unless `task` is NULL, that exercise alone. */
cJSON *dossier_load(RunView *view, const char *student, const char *task, GError **error);
