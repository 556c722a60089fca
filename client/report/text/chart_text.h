/* A message sequence chart in characters. */
#pragma once

#include "report/evidence/steps.h"
#include "terminal.h"

/* A row for each message from the step at the index `first` on; nothing if there is none. */
void chart_text(Page *page, const Steps *steps, const char *indent, gint64 first);
