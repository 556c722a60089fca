/* Asking a worker to read a task, which makes no run. */
#pragma once

#include "spind/message.h"
#include "submit/collect.h"

Message *question_lint(const Task *task, const cJSON *options);
/* Makes a diagnostic's files paths from where the task was collected, as an editor needs them. */
void question_place(cJSON *diagnostic, const Task *task);
