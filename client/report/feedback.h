#pragma once

#include "daemon/run_view.h"

/* Writes FOLDER/STUDENT.html for each student of `book`, the view's gradebook. */
bool feedback_write(RunView *view, const cJSON *book, const char *folder, GError **error);
