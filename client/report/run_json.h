/* The JSON of `run`, `wait` and `show`, which scripts rely on: docs/results.md. */
#pragma once

#include "daemon/run_view.h"

/* With `detailed`, each result also has its note, formula and evidence. */
cJSON *run_json(const RunView *view, bool detailed);
cJSON *run_json_result(const RunView *view, const cJSON *result, bool detailed);
