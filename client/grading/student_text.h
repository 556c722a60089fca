/* One student's marks as text. It never quotes a reference, so it can be handed to the student. */
#pragma once

#include "spind/json.h"
#include "terminal.h"

/* The feedback on every exercise. */
void student_text(Page *page, const cJSON *book, const cJSON *student);
/* One line for each exercise. */
void student_text_summary(Page *page, const cJSON *student);

/* The parts of student_text. */
void student_text_heading(Page *page, const cJSON *student);
void student_text_mark(Page *page, const cJSON *exercise, const cJSON *mark);
/* The witness and the misconception of a mark or of a group. */
void student_text_difference(Page *page, const cJSON *mark, const char *indent);
/* "  HEADING: a, b" of texts or, with a `key`, of objects; nothing for none. */
void student_text_names(Page *page, const char *heading, const cJSON *items, const char *key);
/* "handed in at TIME UTC, receipt HASH", with a word on lateness. */
void student_text_receipt(Page *page, const cJSON *receipt);
