/* Asking a worker to read a task, which makes no run. */
#pragma once

#include "spind/message.h"
#include "submit/collect.h"

Message *question_lint(const Task *task, const cJSON *options);
/* Appends the reply's diagnostics, or its refusal as one, but for those in the set `seen`. */
void question_add_diagnostics(const cJSON *reply, const Task *task, GHashTable *seen, cJSON *into);
