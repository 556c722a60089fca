/* A graded class as text: the table, what needs a look, the wrong answers and the moved marks. */
#pragma once

#include "spind/json.h"
#include "terminal.h"

void class_text(Page *page, const cJSON *book, bool all_groups);
/* The marks that differ from the run before, if there was one. */
void class_text_changes(Page *page, const cJSON *book);
