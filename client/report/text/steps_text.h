/* A counterexample as numbered steps. */
#pragma once

#include "report/evidence/steps.h"
#include "terminal.h"

/* The steps from the index `first` on, then the ending. Unless `whole`, long lines are cut. */
void steps_text(Page *page, const Steps *steps, const char *indent, gint64 first, bool whole);
/* The same steps, and nothing else. */
void steps_text_list(Page *page, const Steps *steps, const char *indent, gint64 first, bool whole);
/* What a step sent, received and printed, a line each. */
void steps_text_effects(Page *page, const Steps *steps, const cJSON *step, const char *indent);
/* The lines that stand before a step: a gap, or the start of the cycle. */
void steps_text_marks(Page *page, const Steps *steps, const char *indent, gint64 index);
/* What follows the last step. */
void steps_text_ending(Page *page, const Steps *steps, const char *indent);
